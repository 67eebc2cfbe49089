// Whatever keeps the speaker from working, with what the owner can do about it.

import { restart } from "../changing.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { model } from "../model.js";
import { command } from "../server.js";
import { explain, nameOf, namesOf, summaryOf } from "../terms.js";
import { actions, button, english, note } from "../widgets.js";

const WORKING = ["ok", "off", "starting"];

const fault = (title, advice, detail, ...fixes) =>
  h(
    "section.card.fault",
    { key: title },
    h("h2", title),
    h("p", advice),
    detail && note(english(detail)),
    fixes.some(Boolean) && actions(fixes),
  );

const restartButton = (label, what) => model.hello.can_change && button(label, () => restart(what), { key: what });

export function faults() {
  const state = model.state;
  if (!model.isConnected) return model.hasFailed ? [fault(t("No connection"), explain({ code: "no_connection" }))] : [];
  if (state === undefined || ["saving", "starting", "testing"].includes(model.job?.stage)) return []; // a change restarts things
  if (state === null) {
    const advice = t("It starts again by itself. If this stays, restart it, or run the check under Device.");
    return [
      fault(explain({ code: "no_daemon" }), advice, model.setup?.problem, restartButton(t("Restart it"), "daemon")),
    ];
  }
  const cards = h("a.button", { href: "#device" }, t("Sound cards"));
  const plugIn = t("Check that it is plugged in, or choose another sound card.");
  const problem = (part) => !WORKING.includes(state.audio[part]) && state.audio[part];
  return [
    problem("microphone") && fault(t("The microphone does not work"), plugIn, problem("microphone"), cards),
    problem("speaker") && fault(t("No sound can be played"), plugIn, problem("speaker"), cards),
    agentsFault(state),
    (state.settings_problem || state.read_only_state) &&
      fault(
        t("Your choices are not being kept"),
        t("The speaker's memory card may be full or worn out."),
        state.settings_problem,
      ),
    state.router &&
      !WORKING.includes(state.router) &&
      fault(
        t("Requests may reach the wrong agent"),
        t("A restart may help."),
        state.router,
        restartButton(t("Restart it"), "daemon"),
      ),
    state.setup &&
      fault(
        t("The speaker is being set up"),
        t("No agent answers meanwhile."),
        "",
        button(t("End the set-up"), () => command("leave_set_up")),
      ),
  ].filter(Boolean);
}

function agentsFault(state) {
  const troubles = model.hello.can_change ? ["absent", "unresponsive"] : ["unresponsive"]; // or it was never started
  const ids = Object.keys(state.agents).filter((id) => troubles.includes(state.agents[id]));
  const fixes = ids
    .filter(summaryOf)
    .slice(0, 3)
    .map((id) => restartButton(t("Restart {agent}", { agent: nameOf(id) }), id));
  const advice = t("An agent needs a moment to start. If this stays, restart it, or check its settings.");
  return ids.length > 0 && fault(t("Not answering: {agents}", { agents: namesOf(ids) }), advice, "", ...fixes);
}
