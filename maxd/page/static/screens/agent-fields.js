// The fields of one bundled agent, for adding it, changing it and the first set-up.

import { h } from "../dom.js";
import { choiceField, group, switchField, textField } from "../fields.js";
import { listed, t } from "../language.js";
import { agentCalled, model } from "../model.js";
import { PERMISSIONS, SETTINGS, TRUST, spoken } from "../terms.js";
import { note } from "../widgets.js";

const EXAMPLES = { radio: "https://…", chat_url: "http://192.168.1.20:11434", chat_model: "llama3.2" };
const plain = (word) =>
  word
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");

export const installedAgents = (offer) =>
  Object.keys(offer.agents).filter((id) => offer.agents[id].is_installed && id !== "host");

/** The installed words that no other agent has, or is about to get. */
function freeWords(id, draft, offer) {
  const owners = {
    ...Object.fromEntries((model.device?.agents ?? []).map((it) => [it.id, it.wake_words])),
    ...draft.changes.wake_words,
  };
  const taken = Object.entries(owners).flatMap(([other, words]) => (other === id ? [] : words.map(plain)));
  return { free: Object.keys(offer.words).filter((word) => !taken.includes(word)), isFirst: !taken.length };
}

/** Fills in what `maxd init` would suggest for a new agent. */
export function suggest(id, draft, offer) {
  const agent = offer.agents[id];
  const { free, isFirst } = freeWords(id, draft, offer);
  const usual = agent.usual_words.filter((word) => free.includes(word));
  const fill = (path, value) => draft.at(path)[0] ?? draft.at(path)[1](value);
  if (agent.usual_words.length) fill(["wake_words", id], [...usual, ...(isFirst ? free : [])].slice(0, 1));
  for (const name in agent.settings) {
    if (offer.settings[name] === null && offer.suggested.settings[name])
      fill(["settings", name], offer.suggested.settings[name]);
  }
}

export function agentFields(id, draft, offer) {
  const agent = offer.agents[id];
  const packages = listed(agent.missing_packages);
  return [
    agent.usual_words.length > 0 && wakePhraseFields(id, draft, offer),
    Object.entries(agent.settings).map(([name, required]) => settingField(name, required, draft, offer)),
    agent.takes_key && keyFields(agent, draft),
    agent.has_network &&
      choiceField(
        t("May other agents pass your requests to it?"),
        ...draft.at(["requests", id], agentCalled(id)?.requests ?? "remember"),
        Object.fromEntries(Object.entries(TRUST).map(([trust, text]) => [trust, t(text)])),
        t("It has the network, so it can send away whatever it is given."),
      ),
    packages && note(t("This installs {packages} from Debian.", { packages })),
  ];
}

export function permissionFields(id, draft, offer) {
  const field = (name) =>
    switchField(t(PERMISSIONS[name]), ...draft.at(["allow", id, name], agentCalled(id)?.allow.includes(name) ?? false));
  return group(t("Permissions"), offer.permissions.map(field));
}

/** One phrase is edited. Any further ones that the policy gives the agent stay. */
function wakePhraseFields(id, draft, offer) {
  const [[word = "", ...others], setWords] = draft.at(["wake_words", id], offer.agents[id].wake_words);
  const typing = (draft.typing ??= {});
  const set = (text) => setWords([text, ...others].filter((each, index) => each || (!index && typing[id])));
  const choose = (value) => {
    typing[id] = value === "+";
    set(typing[id] ? "" : value);
  };
  const options = {
    "": t("None"),
    ...Object.fromEntries(
      [...freeWords(id, draft, offer).free, word]
        .filter((it) => it && !(typing[id] && it === word))
        .map((it) => [it, spoken(it)]),
    ),
    ...(offer.can_train && { "+": t("A phrase of my own…") }),
  };
  const hint = [
    t("Three or four syllables work best. The speaker needs some minutes to learn it."),
    offer.training_downloads && ` ${t("The first time, it downloads 350 MB.")}`,
  ];
  return h(
    "div",
    choiceField(t("Wake phrase"), typing[id] ? "+" : word, choose, options),
    typing[id] &&
      textField(t("Your phrase"), word, set, { hint, required: true, maxlength: 60, placeholder: "hey kitchen" }),
  );
}

function settingField(name, required, draft, offer) {
  const [value, set] = draft.at(["settings", name], offer.settings[name] ?? "");
  if (name !== "music_folder")
    return textField(t(SETTINGS[name]), value, set, { required, placeholder: EXAMPLES[name] });
  const folders = { "": t("None"), ...Object.fromEntries(offer.music_folders.map((folder) => [folder, folder])) };
  return choiceField(
    t(SETTINGS[name]),
    value,
    set,
    folders,
    t("Folders in /srv, /mnt and /media are offered, and each user's Music."),
  );
}

function keyFields(agent, draft) {
  const [key, set] = draft.at(["key"]);
  const hint = agent.has_key
    ? t("One is stored, and is never shown. Leave this empty to keep it.")
    : t("Leave this empty if the server needs none.");
  return [
    key !== "" &&
      textField(t("API key"), key ?? "", (text) => set(text.trim() || undefined), {
        type: "password",
        autocomplete: "new-password",
        hint,
        maxlength: 8192,
      }),
    agent.has_key && switchField(t("Delete the stored key"), key === "", (isOn) => set(isOn ? "" : undefined)),
  ];
}
