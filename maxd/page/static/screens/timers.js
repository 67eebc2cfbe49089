// Timers, alarms and reminders. A name is something that was said, so it is fetched only when the owner asks.

import { T, language, listed, t, timeOfDay } from "../language.js";
import { deviceTime, model } from "../model.js";
import { command } from "../server.js";
import { nameOf } from "../terms.js";
import { actions, button, card, confirmFirst, foreign, row, shortList, texts } from "../widgets.js";

const KINDS = { timer: T("Timer"), alarm: T("Alarm"), reminder: T("Reminder"), sleep: T("Sleep timer") };
const MONDAY = new Date(2024, 0, 1);
const HOUR = 3600;

let labels = {};

const keyOf = (timer) => `${timer.agent} ${timer.id} ${timer.due ?? ""}`;
const secondsLeft = (timer) => timer.paused_with ?? Math.max(0, timer.due - deviceTime());

export function timersCard() {
  const timers = [...(model.timers ?? [])].sort((one, other) => secondsLeft(one) - secondsLeft(other));
  const hidesNames = timers.some((timer) => timer.has_label && !labels[keyOf(timer)]);
  return card(
    t("Timers and alarms"),
    shortList("timers", timers, timerRow, 6, t("None is set.")),
    hidesNames && actions(button(t("Show their names"), fetchLabels, { key: "names" })),
  );
}

async function fetchLabels() {
  const byId = await command("timer_labels");
  labels = Object.fromEntries(model.timers.map((timer) => [keyOf(timer), byId[`${timer.agent} ${timer.id}`]]));
}

function timerRow(timer, place) {
  const kind = t(KINDS[timer.kind]);
  const isByClock = timer.due && ["alarm", "reminder"].includes(timer.kind);
  const time = isByClock
    ? timeOfDay(new Date(timer.local_time))
    : t("{time} left", { time: countdown(secondsLeft(timer)) });
  const remark = !timer.due ? t("Paused") : !secondsLeft(timer) ? t("Ringing") : isByClock && days(timer);
  const label = labels[keyOf(timer)];
  const cancel = () => command("cancel_timer", { agent: timer.agent, id: timer.id });
  const ask = () =>
    confirmFirst([kind, label && [", ", foreign(label)], `, ${time}`], t("It will not ring."), t("Delete"), cancel);
  return row(
    `${timer.agent} ${timer.id}`,
    texts(time, [
      [kind, remark, timer.agent !== "timer" && nameOf(timer.agent)].filter(Boolean).join(" · "),
      label && [" · ", foreign(label)],
    ]),
    button(t("Delete"), ask, { "aria-label": `${t("Delete")}: ${kind}, ${isByClock ? time : place + 1}` }),
  );
}

function countdown(exact) {
  const seconds = Math.ceil(exact);
  const parts = [Math.floor(seconds / HOUR) || [], Math.floor(seconds / 60) % 60, seconds % 60].flat();
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

function days(timer) {
  if (!timer.weekdays)
    return new Date(timer.local_time).toLocaleDateString(language, { weekday: "long", day: "numeric", month: "short" });
  const name = (day) => new Date(+MONDAY + day * 24 * HOUR * 1000).toLocaleDateString(language, { weekday: "short" });
  const repeats = [0, 1, 2, 3, 4, 5, 6].filter((day) => timer.weekdays & (1 << day));
  return repeats.length === 7 ? t("Every day") : listed(repeats.map(name), "unit");
}
