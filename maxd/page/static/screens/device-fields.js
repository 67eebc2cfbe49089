// The fields of the device itself, for its screen and for the first set-up.

import { h } from "../dom.js";
import { choiceField, group, sliderField, switchField, textField } from "../fields.js";
import { language, languageName, percent, t } from "../language.js";
import { SPEECH } from "../terms.js";
import { note } from "../widgets.js";

const decibels = (value) => `${value} dB`;

export function cardFields(draft, offer) {
  const [board, setBoard] = draft.at(["board"], offer.board);
  const chooseBoard = (name) => {
    setBoard(name);
    draft.changes.input = draft.changes.output = undefined; // they would overrule it
  };
  const card = (label, direction) => {
    const now = offer.board === "none" ? offer[direction] : "default";
    return choiceField(label, ...draft.at([direction], now), {
      default: t("Whichever works"),
      ...offer.cards[direction],
    });
  };
  return [
    choiceField(
      t("Board"),
      board,
      chooseBoard,
      { none: t("None"), ...offer.boards },
      t("A board is a microphone HAT or a USB speakerphone that maxd knows."),
    ),
    board === "none" && [card(t("Loudspeaker"), "output"), card(t("Microphone"), "input")],
  ];
}

export function levelFields(draft, offer) {
  const audio = (key) => draft.at(["audio", key], offer.audio[key]);
  const share = (label, key) => sliderField(label, ...audio(key), { shown: percent });
  return [
    share(t("Speech"), "levels.speech"),
    share(t("Music"), "levels.music"),
    share(t("Alarms"), "levels.alerts"),
    sliderField(t("Music during a conversation"), ...audio("duck_db"), { min: -60, max: 0, step: 1, shown: decibels }),
    sliderField(t("Microphone gain"), ...audio("input_gain_db"), { min: -40, max: 40, step: 1, shown: decibels }),
    switchField(t("Let maxd set the sound cards' own levels"), ...draft.at(["levels"], offer.levels)),
  ];
}

export function soundFields(draft, offer) {
  const audio = (key) => draft.at(["audio", key], offer.audio[key]);
  const files = {
    none: t("The built-in sound"),
    ...Object.fromEntries(offer.sounds.map((file) => [file, file.split("/").at(-1)])),
  };
  return [
    switchField(t("Chime when an agent wakes up"), ...audio("chime")),
    choiceField(t("Chime"), ...audio("sounds.chime"), files),
    choiceField(t("Alarm"), ...audio("sounds.alert"), files, t("Sound files in /etc/maxd/sounds are offered here.")),
  ];
}

export function languageFields(draft, offer) {
  const names = offer.languages
    .map((tag) => [tag, languageName(tag)])
    .sort(([, one], [, other]) => one.localeCompare(other, language));
  const lacksSpeech = !willHaveSpeech(draft, offer);
  const needsServers =
    lacksSpeech && offer.has_speech && Object.values(offer.agents).some((agent) => agent.is_installed && agent.speaks);
  const server = (key, placeholder) => {
    const [value, set] = draft.at(["speech", key], offer.speech[key] ?? "default");
    return textField(t(SPEECH[key]), value === "default" ? "" : value, (text) => set(text || "default"), {
      placeholder,
      required: needsServers && key !== "voice",
    });
  };
  return [
    choiceField(
      t("Language"),
      ...draft.at(["language"], offer.language),
      Object.fromEntries(names),
      t("The bundled agents speak English and German."),
    ),
    needsServers &&
      h(
        "p.failure",
        t(
          "The speaker's own speech service knows only English. For another language, name a recogniser and a synthesiser below.",
        ),
      ),
    offer.can_fetch_speech &&
      switchField(t("Download the speaker's own speech service"), ...draft.at(["fetch_speech"], false), {
        hint: t("It is 190 MB, and knows only English."),
      }),
    group(
      t("Speech servers"),
      note(
        t(
          "Leave these empty to keep all speech on the speaker, in English. A Wyoming server that you name here gets what you say to the agents.",
        ),
      ),
      server("stt", "tcp://192.168.1.20:10300"),
      server("tts", "tcp://192.168.1.20:10200"),
      server("voice", "de_DE-thorsten-medium"),
    ),
  ];
}

/** As far as the page can tell. The device has the last word. */
export function willHaveSpeech({ changes }, now) {
  const isEnglish = (changes.language ?? now.language).split("-")[0] === "en";
  const hasOwn = isEnglish && (changes.fetch_speech || now.has_own_speech);
  return hasOwn || ["stt", "tts"].every((key) => (changes.speech?.[key] ?? now.speech[key] ?? "default") !== "default");
}
