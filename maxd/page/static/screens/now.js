// Who is listening, speaking or playing, and the controls.

import { h } from "../dom.js";
import { T, listed, percent, t } from "../language.js";
import { model, redraw } from "../model.js";
import { command } from "../server.js";
import { CONTROLS, explain, nameOf, quoted } from "../terms.js";
import {
  avatar,
  button,
  card,
  closeSheet,
  icon,
  linkRow,
  note,
  openSheet,
  row,
  rows,
  tell,
  texts,
} from "../widgets.js";
import { welcome } from "./set-up.js";
import { timelineCard } from "./timeline.js";
import { timersCard } from "./timers.js";

const DIALOG = {
  started: T("{agent} is waking up"),
  listening: T("{agent} is listening"),
  thinking: T("{agent} is thinking"),
  speaking: T("{agent} is speaking"),
};
const ACTIVITY = {
  communication: T("{agent} is in a call"),
  alerts: T("{agent} is ringing"),
  notifications: T("{agent} has a message"),
  content: T("{agent} is playing"),
};

export function nowScreen() {
  const state = model.state;
  return h(
    "div.columns",
    h(
      "div.column",
      welcome(),
      h("section.card.hero", headline(state), controls(state), volume(state)),
      behind(state),
      timersCard(),
    ),
    h("div.column", timelineCard()),
  );
}

const isPaused = (activity) => activity.held || activity.mixing === "pause";
const front = (state) => !state.dialog && state.activities.find((activity) => !isPaused(activity));

function headline(state) {
  const claim = state.dialog ?? front(state);
  const words = model.device.agents
    .flatMap((agent) => (state.agents[agent.id] === "absent" ? [] : agent.wake_words))
    .slice(0, 3);
  const text = claim
    ? t(DIALOG[claim.state] ?? ACTIVITY[claim.type], { agent: nameOf(claim.agent) })
    : state.muted
      ? t("Muted")
      : t("All is quiet");
  const hint = state.muted
    ? t("The microphone is off.")
    : !state.dialog && words.length > 0 && t("Say {words}.", { words: quoted(words) });
  const look = state.dialog?.state ?? (state.muted ? "muted" : claim ? "speaking" : "quiet");
  const alwaysHear = !state.muted && state.own_wake_engines?.map(nameOf);
  return [
    h(
      "div.orb",
      { key: "orb", class: look },
      icon(state.muted ? "muted" : look === "listening" ? "microphone" : "now"),
    ),
    h("div.headline", { role: "status" }, h("h2", text), note(hint || "\u00a0")),
    alwaysHear && note(t("Hearing the room all the time: {agents}", { agents: listed(alwaysHear) })),
  ];
}

function controls(state) {
  const round = (name, label, work, attributes) =>
    button([icon(name), label], work, { key: name, class: "round", ...attributes });
  const held = state.activities.filter(({ type }) => type === "content").every((activity) => activity.held);
  const both = state.controls.includes("pause") && state.controls.includes("resume");
  const offered = Object.keys(CONTROLS).filter((name) => name !== "stop" && state.controls.includes(name));
  const shown = offered.filter((name) => !both || name !== (held ? "pause" : "resume"));
  const control = (name) =>
    round(name, t(CONTROLS[name]), () => command("control", { name }), { key: name.replace("resume", "pause") });
  const mute = () => command("mute", { muted: !state.muted });
  return [
    shown.length > 0 && h("div.controls", { key: "offered" }, shown.map(control)),
    h(
      "div.controls",
      round("talk", t("Talk"), talk, { disabled: state.muted || !listeners().length }),
      round("stop", t("Stop"), () => command("stop"), { disabled: !state.dialog && !state.activities.length }),
      round("muted", state.muted ? t("Unmute") : t("Mute"), mute, { class: state.muted ? "round on" : "round" }),
    ),
  ];
}

/** An agent with no wake phrase is more likely a player than someone to talk to. */
function listeners() {
  const there = model.device.agents.filter(({ id }) => model.state?.agents[id] !== "absent");
  const woken = there.filter((agent) => agent.wake_words.length);
  return woken.length ? woken : there;
}

function talk() {
  const wake = (agent) => command("talk", { agent }).then(closeSheet);
  if (listeners().length === 1) return wake(listeners()[0].id);
  const choice = ({ id }) =>
    linkRow(id, () => wake(id).catch((failure) => tell(explain(failure), true)), avatar(id), texts(nameOf(id)));
  openSheet(t("Talk to"), () => rows(listeners().map(choice)));
}

let wantedVolume = null; // while it is on its way, so that the slider does not jump back under the finger

async function setVolume(level) {
  const isSending = wantedVolume !== null;
  wantedVolume = level;
  redraw();
  if (isSending) return;
  try {
    for (let sent; sent !== wantedVolume;) await command("volume", { level: (sent = wantedVolume) });
    if (model.state) model.state.volume = wantedVolume;
  } catch (failure) {
    tell(explain(failure), true);
  }
  wantedVolume = null;
  redraw();
}

function volume(state) {
  const level = wantedVolume ?? state.volume;
  const slider = {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: level,
    oninput: ({ target }) => setVolume(target.valueAsNumber),
  };
  const labels = { "aria-label": t("Volume"), "aria-valuetext": percent(level) };
  return h(
    "div.volume",
    icon("volume"),
    h("input", { ...slider, ...labels }),
    h("span.note", { "aria-hidden": true }, percent(level)),
  );
}

function behind(state) {
  const waiting = [...(state.suspended ?? []), ...(state.interrupted ?? [])];
  const standing = (activity) =>
    isPaused(activity) ? t("Paused") : activity.mixing === "attenuate" ? t("Playing quietly") : t("Playing");
  const items = [
    ...waiting.map((id, index) => row(`dialog ${index}`, avatar(id), texts(nameOf(id), t("Waiting to go on")))),
    ...state.activities
      .filter((each) => each !== front(state))
      .map((each) => row(each.id, avatar(each.agent), texts(nameOf(each.agent), standing(each)))),
  ];
  return items.length > 0 && card(t("In the background"), rows(items));
}
