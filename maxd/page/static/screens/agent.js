// One agent's sheets: what it is and may do, adding it, changing it, and trying its wake phrase.

import { Draft, conclude, editSheet, form } from "../changing.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { agentCalled, deviceTime, model, offer } from "../model.js";
import { command } from "../server.js";
import { PERMISSIONS, nameOf, quoted, summaryOf } from "../terms.js";
import { actions, button, closeSheet, foreign, linkRow, loading, note, openSheet, rows, texts } from "../widgets.js";
import { agentFields, installedAgents, permissionFields, suggest } from "./agent-fields.js";

const QUIETEST_DB = -70;
const HEARD_SECONDS = 3;

export function showAgent(id) {
  openSheet(nameOf(id), () => (agentCalled(id) ? about(agentCalled(id)) : loading()), ["setup"]);
}

function about({ id, synopsis, wake_words, allow }) {
  const isOurs = offer()?.agents[id]?.is_installed;
  const hasNetwork = model.setup?.has_network?.[id];
  const rights = [
    wake_words.length
      ? t("Listens after {words}", { words: quoted(wake_words) })
      : t("Listens only when a conversation is handed to it"),
    ...allow.map((name) => t(PERMISSIONS[name])),
    hasNetwork !== undefined && (hasNetwork ? t("Has the network") : t("Has no network")),
  ];
  const links = [
    isOurs && id === "homeassistant" && linkRow("key", showKey, texts(t("Connect Home Assistant"))),
    wake_words.length > 0 && linkRow("try", () => tryPhrase(id), texts(t("Try the wake phrase"))),
    isOurs && linkRow("edit", () => editAgent(id), texts(t("Settings and permissions"))),
  ];
  return [
    h("p", summaryOf(id) ?? foreign(synopsis)),
    h(
      "ul.bullets",
      rights.map((text) => text && h("li", text)),
    ),
    rows(links.filter(Boolean)),
    isOurs && id !== "host" && actions(button(t("Remove"), () => removeAgent(id), { class: "danger" })),
    offer() &&
      !isOurs &&
      note(t("It was put here by whoever built this speaker, so it cannot be changed on this page.")),
  ];
}

export function addAgent(id) {
  const draft = new Draft();
  suggest(id, draft, offer());
  const add = async (sheet) => {
    const result = await draft.save({ ...draft.changes, agents: [...installedAgents(model.setup), id] });
    if (conclude(result, sheet) && !model.sheet) nextStep(id, draft);
  };
  const view = () =>
    form([h("p", summaryOf(id)), agentFields(id, draft, model.setup)], t("Add"), () => add(model.sheet));
  openSheet(nameOf(id), view, ["setup"]);
}

function editAgent(id) {
  const fields = (draft, offered) => [agentFields(id, draft, offered), permissionFields(id, draft, offered)];
  editSheet(nameOf(id), fields, { then: (draft) => draft.changes.wake_words?.[id]?.length && tryPhrase(id) });
}

function nextStep(id, draft) {
  if (id === "homeassistant") showKey();
  else if (draft.changes.wake_words?.[id]?.length) tryPhrase(id);
}

function removeAgent(id) {
  const draft = new Draft();
  const remove = async (sheet) =>
    conclude(await draft.save({ agents: installedAgents(model.setup).filter((other) => other !== id) }), sheet);
  const consequences = () => [
    model.timers?.some((timer) => timer.agent === id) && h("p.failure", t("Its timers and alarms will not ring.")),
    h("p", t("What it has stored is kept, so you can add it again.")),
  ];
  const view = () => form(consequences(), t("Remove"), () => remove(model.sheet), button(t("Cancel"), closeSheet));
  openSheet(t("Remove {agent}?", { agent: nameOf(id) }), view, ["setup", "timers"]);
}

export function tryPhrase(id) {
  const openedAt = deviceTime();
  const view = () => {
    const words = agentCalled(id)?.wake_words ?? [];
    const { levels = [], scores = {}, thresholds = {} } = model.meter ?? {};
    const wokeAt = model.timeline?.findLast((each) => each.agent === id && each.cause === "wake_word")?.time;
    const isHeard = wokeAt > openedAt && deviceTime() < wokeAt + HEARD_SECONDS;
    const likeness = isHeard ? 1 : Math.max(0, ...words.map((word) => scores[word] / thresholds[word] || 0));
    const meter = (label, value) =>
      h("label.field", { key: label }, h("span", label), h("meter", { value: Math.min(1, Math.max(0, value)) }));
    const text = model.state?.muted
      ? t("The microphone is off.")
      : isHeard
        ? t("Heard you!")
        : t("Say {words}.", { words: quoted(words) });
    return [
      h("p.large", { key: "verdict", role: "status", class: isHeard && "good" }, words.length ? text : t("Starting…")),
      meter(t("Sound in the room"), 1 - Math.max(QUIETEST_DB, ...levels) / QUIETEST_DB),
      meter(t("How much it sounds like the phrase"), likeness),
      note(t("Try it from where you usually are. Only levels leave the speaker, and no sound.")),
    ];
  };
  openSheet(t("Try the wake phrase"), view, ["meter", "timeline"]);
}

export function showKey() {
  let pairing = null;
  const fetchKey = async () => (pairing = await command("pairing_key"));
  const copy = () => {
    document.getElementById("key").select();
    document.execCommand("copy"); // the newer clipboard is not there without HTTPS
    pairing.isCopied = true;
  };
  const key = () => [
    h("label.field", h("span", t("Encryption key")), h("input", { id: "key", readonly: true, value: pairing.key })),
    actions(
      button(pairing.isCopied ? t("Copied") : t("Copy the key"), copy, { class: "primary", "aria-live": "polite" }),
    ),
    note(
      t("If it is not listed, add the integration ESPHome, with the host {host} and the port {port}.", {
        host: pairing.addresses[0] ?? location.hostname,
        port: pairing.port,
      }),
    ),
  ];
  openSheet(t("Connect Home Assistant"), () => [
    h(
      "p",
      t(
        "In Home Assistant, open Settings, then Devices & services. This speaker is listed there as an ESPHome device. Add it, and paste this key.",
      ),
    ),
    pairing ? key() : actions(button(t("Show the key"), fetchKey, { class: "primary" })),
  ]);
}
