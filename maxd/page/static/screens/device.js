// The device's own settings, its check, and the browsers that are paired with it.

import { conclude, editSheet, form, restartDevice, runJob } from "../changing.js";
import { h } from "../dom.js";
import { findingRows } from "../findings.js";
import { language, languageName, moment, percent, t } from "../language.js";
import { model, offer } from "../model.js";
import { command } from "../server.js";
import { explain } from "../terms.js";
import {
  button,
  card,
  confirmFirst,
  english,
  foreign,
  linkRow,
  loading,
  note,
  openSheet,
  row,
  rows,
  texts,
} from "../widgets.js";
import { cardFields, languageFields, levelFields, soundFields } from "./device-fields.js";
import { setUp, welcome } from "./set-up.js";

export function deviceScreen() {
  return h(
    "div.columns",
    h(
      "div.column",
      welcome(),
      card(t("Settings"), whyNoChanges() || rows(settings(offer()))),
      model.hello.can_change && card(t("If something is wrong"), rows(care())),
    ),
    h("div.column", browsers()),
  );
}

export function whyNoChanges() {
  if (!model.hello.can_change) return note(explain({ code: "not_installed" }));
  if (!model.setup) return loading();
  if (model.setup.problem)
    return [note(t("The set-up cannot be read, so it cannot be changed here.")), note(english(model.setup.problem))];
  return (
    model.setup.is_read_only && note(t("This speaker's system is read-only, so its set-up cannot be changed here."))
  );
}

function settings(now) {
  const setting = (title, value, fields) => linkRow(title, () => editSheet(title, fields), texts(title, value));
  const cardName = (direction) =>
    now[direction] === "default" ? t("Whichever works") : (now.cards[direction][now[direction]] ?? now[direction]);
  const cards =
    now.board === "none"
      ? [...new Set(["output", "input"].map(cardName))].join(", ")
      : (now.boards[now.board] ?? now.board);
  const level = (label, kind) => `${label} ${percent(now.audio[`levels.${kind}`])}`;
  const levels = [level(t("Speech"), "speech"), level(t("Music"), "music"), level(t("Alarms"), "alerts")];
  return [
    setting(t("Sound cards"), cards, cardFields),
    setting(t("Levels"), levels.join(", "), levelFields),
    setting(t("Sounds"), now.audio.chime ? t("With a chime") : t("With no chime"), soundFields),
    setting(t("Language and speech"), languageName(now.language), languageFields),
    now.last_change && linkRow("undo", undo, texts(t("Undo the last change"), moment(now.last_change.time))),
  ];
}

function undo() {
  const { version, last_change } = offer();
  const goBack = async (sheet) => conclude(await runJob({ request: "undo", version }), sheet);
  const steps = h(
    "ul.bullets",
    last_change.steps.map((step) => h("li", english(step))),
  );
  openSheet(
    t("Undo the last change"),
    () => form([h("p", t("This change is taken back:")), steps], t("Undo"), () => goBack(model.sheet)),
    ["setup"],
  );
}

function care() {
  return [
    linkRow("doctor", examine, texts(t("Check the speaker"), t("Finds faults, and says how to mend each."))),
    offer() && linkRow("set-up", setUp, texts(t("Go through the set-up"))),
    linkRow("restart", restartDevice, texts(t("Restart the speaker"))),
  ];
}

function examine() {
  let findings = null;
  const run = async () => ({ findings } = await runJob({ request: "doctor" }));
  const report = () => [
    findings.every(({ verdict }) => verdict !== "fault") &&
      h("p.large.good", { role: "status" }, t("No fault was found.")),
    findingRows(findings),
  ];
  const intro = () =>
    h("p", t("The speaker plays four seconds of soft noise, and listens to it. Nothing is recorded."));
  openSheet(t("Check the speaker"), () =>
    form(findings ? report() : intro(), findings ? t("Check again") : t("Check"), run),
  );
}

function browsers() {
  const day = (seconds) => new Date(seconds * 1000).toLocaleDateString(language, { dateStyle: "medium" });
  const view = ({ id, name, paired, seen }) => {
    const title = name || t("A browser");
    const remove = () =>
      confirmFirst(title, t("It can no longer open this page, unless it is paired again."), t("Remove"), () =>
        command("remove_browser", { id }),
      );
    const when = t("Paired {paired}, last here {seen}", { paired: day(paired), seen: day(seen) });
    return row(
      id,
      texts(foreign(title), id === model.hello.browser && t("This browser"), when),
      button(t("Remove"), remove, { "aria-label": `${t("Remove")}: ${title}` }),
    );
  };
  const isExposed = !isSecureContext;
  const exposure = t(
    "This connection is not encrypted. Someone who can watch your network can see this page and what you type into it, and could take this browser's place.",
  );
  return card(t("Paired browsers"), rows((model.browsers ?? []).map(view)), isExposed && note(exposure));
}
