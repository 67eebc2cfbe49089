// The first set-up: the questions of `maxd init`, in four steps. Nothing changes until the last.

import { Draft, conclude, form } from "../changing.js";
import { h } from "../dom.js";
import { group, switchField } from "../fields.js";
import { T, t } from "../language.js";
import { model, offer } from "../model.js";
import { nameOf, summaryOf } from "../terms.js";
import { actions, button, note, openSheet } from "../widgets.js";
import { agentFields, installedAgents, suggest } from "./agent-fields.js";
import { showKey, tryPhrase } from "./agent.js";
import { obstacleTo } from "./agents.js";
import { cardFields, languageFields, willHaveSpeech } from "./device-fields.js";
import { whyNoChanges } from "./device.js";

const STEPS = [
  [T("Sound cards"), cardFields],
  [T("Language and speech"), languageFields],
  [T("What should it do?"), choiceOfAgents],
  [T("The agents' settings"), settingsOfAgents],
];

export function welcome() {
  if (!model.hello.can_change || model.device?.agents.length !== 0) return null;
  const start = actions(button(t("Set it up"), setUp, { class: "primary" }));
  return h(
    "section.card.question",
    h("h2", t("Welcome")),
    h("p", t("This speaker has no agent yet. Four short steps make it answer.")),
    start,
  );
}

export function setUp() {
  let draft = null;
  let step = 0;
  const go = (by) => {
    step += by;
    queueMicrotask(() => queueMicrotask(() => document.querySelector("dialog h3")?.focus()));
  };
  const finish = async (sheet) => {
    const result = await draft.save(request(draft, model.setup));
    const woken = result.added.find((id) => draft.changes.wake_words?.[id]?.length);
    if (!conclude(result, sheet) || model.sheet) return;
    if (result.added.includes("homeassistant")) showKey();
    else if (woken) tryPhrase(woken);
  };
  const view = () => {
    if (!offer()) return whyNoChanges();
    draft ??= firstDraft(offer());
    const [title, fields] = STEPS[step];
    const isLast = step === STEPS.length - 1;
    const heading = [
      note(t("Step {step} of {steps}", { step: step + 1, steps: STEPS.length })),
      h("h3", { tabindex: -1 }, t(title)),
    ];
    const back = step > 0 && button(t("Back"), () => go(-1));
    return form(
      [heading, fields(draft, offer())],
      isLast ? t("Set it up") : t("Continue"),
      () => (isLast ? finish(model.sheet) : go(1)),
      back,
    );
  };
  openSheet(t("Set-up"), view, ["setup"]);
}

function firstDraft(now) {
  const { board, input, output, fetch_speech } = now.suggested;
  const suggested = Object.entries({ board, ...(board === "none" && { input, output }) }).filter(
    ([key, value]) => value !== now[key],
  );
  return new Draft({
    ...Object.fromEntries(suggested),
    fetch_speech: fetch_speech && !now.has_speech && !installedAgents(now).length,
  });
}

function chosenAgents(draft, now) {
  const hasSpeech = willHaveSpeech(draft, now);
  const usual = now.suggested.agents[hasSpeech ? "with_speech" : "without_speech"];
  const isChosen = (id) =>
    (draft.chosen?.[id] ?? usual.includes(id)) &&
    (now.agents[id].is_installed || !obstacleTo(now.agents[id], hasSpeech));
  return Object.keys(now.agents).filter((id) => id !== "host" && !now.agents[id].is_the_integrators && isChosen(id));
}

function choiceOfAgents(draft, now) {
  const chosen = chosenAgents(draft, now);
  const field = ([id, agent]) => {
    const obstacle = !agent.is_installed && obstacleTo(agent, willHaveSpeech(draft, now));
    const set = (isOn) => ((draft.chosen ??= {})[id] = isOn);
    return switchField(nameOf(id), chosen.includes(id), set, {
      hint: obstacle || summaryOf(id),
      disabled: Boolean(obstacle),
    });
  };
  return Object.entries(now.agents)
    .filter(([id, agent]) => id !== "host" && !agent.is_the_integrators)
    .map(field);
}

function settingsOfAgents(draft, now) {
  const chosen = chosenAgents(draft, now);
  for (const id in draft.changes.wake_words) if (!chosen.includes(id)) delete draft.changes.wake_words[id];
  for (const id of chosen) if (!now.agents[id].is_installed) suggest(id, draft, now);
  const groups = chosen
    .map((id) => [id, agentFields(id, draft, now)])
    .filter(([, fields]) => fields.flat().some(Boolean));
  return [
    groups.map(([id, fields]) => group(nameOf(id), fields)),
    note(t("At the end, the speaker plays four seconds of soft noise to test itself.")),
  ];
}

/** Without what was typed for an agent that is no longer chosen. */
function request(draft, now) {
  const agents = chosenAgents(draft, now);
  const { settings = {}, requests = {}, key, ...others } = draft.changes;
  const only = (values, isWanted) => Object.fromEntries(Object.entries(values).filter(([name]) => isWanted(name)));
  return {
    ...others,
    is_whole_set_up: true,
    agents,
    settings: only(settings, (name) => agents.some((id) => name in now.agents[id].settings)),
    requests: only(requests, (id) => agents.includes(id)),
    key: agents.some((id) => now.agents[id].takes_key) ? key : undefined,
  };
}
