// Who can hear what, who may pass what to whom, and what was shared.

import { h } from "../dom.js";
import { moment, t } from "../language.js";
import { model } from "../model.js";
import { command } from "../server.js";
import { layersOf, nameOf, namesOf, quoted } from "../terms.js";
import {
  actions,
  avatar,
  button,
  card,
  confirmFirst,
  english,
  icon,
  loading,
  note,
  openSheet,
  row,
  rows,
  shortList,
  tell,
  texts,
} from "../widgets.js";
import { reason } from "./question.js";

const EVERY_GIVER = "*";

export function privacyScreen() {
  const privacy = model.privacy;
  if (!privacy) return loading();
  const agents = model.device.agents;
  return h(
    "div.columns",
    h(
      "div.column",
      card(
        t("Who can hear what"),
        explanation(),
        shortList("pictures", agents, picture, 8, t("There is no agent yet.")),
      ),
    ),
    h("div.column", problem(privacy), answers(privacy), record(privacy), erasing()),
  );
}

function explanation() {
  return [
    model.state.muted && h("p", t("The microphone is off, so no agent hears anything.")),
    note(
      t(
        "The speaker keeps no recording. An agent that cannot help can pass on your spoken request: its sound, its words and its meaning. Choose a box to change that.",
      ),
    ),
  ];
}

function problem(privacy) {
  const mend = () => command("forget_all_answers");
  const ask = () =>
    confirmFirst(
      t("Forget all answers"),
      t("Your refusals are forgotten too, so agents may share more than before."),
      t("Forget"),
      mend,
    );
  return (
    privacy.problem &&
    h(
      "section.card.fault",
      h("h2", t("Your choices are not being kept")),
      note(english(privacy.problem)),
      actions(button(t("Forget all answers"), ask)),
    )
  );
}

// The picture: for one agent, an arrow from everything that can reach it.

const flowsTo = (id) => model.privacy.flows.filter((flow) => flow.receiver === id);
const look = (flow) => (flow.allowed.length ? "open" : flow.asked.length ? "asks" : "closed");

function passing({ allowed, asked }) {
  const parts = [
    allowed.length && t("Without asking: {what}", { what: layersOf(allowed) }),
    asked.length && t("If you agree: {what}", { what: layersOf(asked) }),
  ];
  return parts.some(Boolean) ? parts.filter(Boolean) : [t("Nothing may pass")];
}

function hearing({ wake_words, allow }) {
  if (allow.includes("own_wake_engine")) return t("All the time");
  return [
    wake_words.length ? t("After {words}", { words: quoted(wake_words) }) : t("When a conversation is handed to it"),
    allow.includes("wake_word_audio") && t("The two seconds that end with the wake phrase"),
    allow.includes("unprompted_listening") && t("After a question of its own"),
    allow.includes("communication") && t("During calls"),
  ].filter(Boolean);
}

function picture(agent) {
  const { id } = agent;
  const alike = {};
  for (const flow of flowsTo(id)) (alike[[flow.allowed, flow.asked].join(" ")] ??= []).push(flow);
  const source = (flows) => {
    const givers = flows.map((flow) => flow.giver);
    const title = givers.length > 1 && flows.length === flowsTo(id).length ? t("Every other agent") : namesOf(givers);
    return h(
      "button.source",
      { type: "button", key: flows[0].giver, class: look(flows[0]), onclick: () => editFlows(id) },
      texts(title, ...passing(flows[0])),
    );
  };
  const hasNetwork = model.setup?.has_network?.[id];
  const microphone = h(
    "div.source",
    { class: agent.allow.includes("own_wake_engine") ? "open always" : "open" },
    texts([icon("microphone"), t("Microphone")], ...[hearing(agent)].flat()),
  );
  return h(
    "li.picture",
    { key: id },
    h(
      "div.receiver",
      avatar(id),
      h("h3", nameOf(id)),
      hasNetwork !== undefined &&
        h("span.note", hasNetwork ? [icon("network"), t("Has the network")] : t("No network")),
    ),
    h("div.sources", microphone, Object.values(alike).map(source)),
  );
}

function editFlows(receiver) {
  const agent = nameOf(receiver);
  const isRefused = (giver) =>
    model.privacy.answers.some((it) => it.giver === giver && it.receiver === receiver && !it.granted);
  const unblock = (giver) => () => command("forget_answers", { giver, receiver, granted: false });
  const allow = async () => {
    const heldBack = await command("allow", { receiver });
    editFlows(receiver);
    if (heldBack.length) tell(t("The agent's settings still hold some of it back."), true);
  };
  const view = (flow) => {
    const pair = { giver: flow.giver, receiver };
    const labelled = (label) => ({ "aria-label": `${label}: ${nameOf(flow.giver)}` });
    const change =
      look(flow) !== "closed"
        ? button(t("Block"), () => command("revoke", pair), labelled(t("Block")))
        : isRefused(flow.giver) && button(t("Unblock"), unblock(flow.giver), labelled(t("Unblock")));
    return row(flow.giver, texts(nameOf(flow.giver), ...passing(flow)), change);
  };
  const consequence = t("Every agent may then give {agent} your voice and your words, without asking you.", { agent });
  const everyone = () => {
    if (isRefused(EVERY_GIVER)) return actions(button(t("Unblock all"), unblock(EVERY_GIVER), { key: "all" }));
    const needsYes = flowsTo(receiver).some((flow) => !flow.allowed.includes("text"));
    return actions(
      button(t("Block all"), () => command("revoke", { giver: "any", receiver }), { key: "all", class: "danger" }),
      needsYes &&
        button(t("Allow requests from all"), () =>
          confirmFirst(t("Allow requests from all"), consequence, t("Allow"), allow),
        ),
    );
  };
  openSheet(t("What others may give {agent}", { agent }), () => [everyone(), rows(flowsTo(receiver).map(view))], [
    "privacy",
  ]);
}

// What is remembered

const pairOf = ({ giver, receiver }) =>
  t("{giver} to {receiver}", {
    giver: giver === EVERY_GIVER ? t("Every agent") : nameOf(giver),
    receiver: nameOf(receiver),
  });

function answers(privacy) {
  const alike = {};
  for (const it of privacy.answers) (alike[[it.giver, it.receiver, it.granted]] ??= []).push(it);
  const view = (entries) => {
    const { giver, receiver, granted } = entries[0];
    const what = layersOf([...new Set(entries.map(({ layer }) => layer))]);
    const forget = () => command("forget_answers", { giver, receiver, granted });
    const said = granted ? t("You allowed: {what}", { what }) : t("You refused: {what}", { what });
    return row(
      [giver, receiver, granted].join(),
      texts(pairOf(entries[0]), said),
      button(t("Forget"), forget, { "aria-label": `${t("Forget")}: ${pairOf(entries[0])}. ${said}` }),
    );
  };
  return card(t("Your answers"), shortList("answers", Object.values(alike), view, 6, t("None is remembered.")));
}

function record(privacy) {
  const view = (use) => {
    const when =
      use.count > 1
        ? t("{count} times, last at {time}", { count: use.count, time: moment(use.time) })
        : moment(use.time);
    const key = JSON.stringify([use.giver, use.receiver, use.layer, use.item, use.purpose]);
    return row(key, texts(pairOf(use), `${layersOf([use.layer])} · ${when}`, reason([use.item, use.purpose])));
  };
  const isCut = privacy.uses > privacy.record.length;
  return card(
    t("What was shared"),
    shortList("record", privacy.record, view, 8, t("Nothing has passed between agents.")),
    isCut && note(t("The export has the older entries too.")),
  );
}

function erasing() {
  const save = async () => {
    const file = new Blob([JSON.stringify(await command("export"), null, 2)], { type: "application/json" });
    Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(file),
      download: "maxd-privacy.json",
    }).click();
  };
  const consequence = t(
    "This erases the list of what was shared, every yes, the timeline, and what agents remember of recent conversation. Your refusals stay.",
  );
  const erase = () =>
    confirmFirst(t("Erase"), consequence, t("Erase"), () => command("erase").then(() => tell(t("Erased."))));
  return card(
    t("Your data"),
    note(t("The export has your answers, and the list of what was shared.")),
    actions(button(t("Export"), save), button(t("Erase"), erase, { class: "danger" })),
  );
}
