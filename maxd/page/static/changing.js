// Changes to the device's set-up: the draft that a form fills, and the job that carries it out.

import { h } from "./dom.js";
import { findingRows, isProblem } from "./findings.js";
import { T, t } from "./language.js";
import { model, redraw } from "./model.js";
import { command, until } from "./server.js";
import { explain, quoted } from "./terms.js";
import { actions, button, closeSheet, confirmFirst, english, note, openSheet, tell } from "./widgets.js";

const STAGES = {
  checking: T("Checking…"),
  preparing: T("Fetching what is needed…"),
  training: T("Learning {phrase}. This takes some minutes, and goes on if you leave."),
  saving: T("Saving…"),
  starting: T("Starting…"),
  testing: T("Testing with four seconds of soft noise. Please keep quiet."),
};
/** The trainer's own words, here for the translator. */
export const TRAINING_STEPS = [
  T("Saying other things"),
  T("Listening to them"),
  T("Listening to real talk"),
  T("Saying the phrase"),
  T("Making scenes"),
  T("Making other beginnings"),
  T("Making other endings"),
  T("Testing on new voices"),
  T("Learning from all voices"),
];

/** Only what the owner has touched is sent, so whatever else has changed meanwhile stays. */
export class Draft {
  constructor(changes = {}) {
    this.version = model.setup.version;
    this.changes = changes;
  }

  /** The value and the setter for a field. `path` leads into the request, and `now` is what the device has. */
  at(path, now) {
    const set = (value) => {
      path.slice(0, -1).reduce((part, key) => (part[key] ??= {}), this.changes)[path.at(-1)] = value;
    };
    return [path.reduce((part, key) => part?.[key], this.changes) ?? now, set];
  }

  async save(changes = this.changes) {
    try {
      return await runJob({ request: "change", version: this.version, ...changes });
    } catch (failure) {
      if (failure.code === "edited_meanwhile") this.version = model.setup.version; // the form now shows that
      throw failure;
    }
  }
}

export const isBusy = () => Boolean(model.job?.stage);

export async function runJob(request) {
  const id = await command("job", request);
  if (request.request === "change") localStorage.awaitedJob = id;
  await until(() => model.job?.id === id);
  await until(() => model.job?.id !== id || !isBusy());
  localStorage.removeItem("awaitedJob");
  return model.job?.id === id && model.job.result
    ? model.job.result
    : Promise.reject(model.job?.failure ?? { code: "helper_failed" });
}

/** A phone may drop the page during a long change. Then the next page tells how that went. */
export async function concludeEarlierJob() {
  const id = localStorage.awaitedJob;
  if (!id) return;
  await until(() => model.job !== undefined && (model.job?.id !== id || !isBusy()));
  if (localStorage.awaitedJob === id) localStorage.removeItem("awaitedJob");
  if (model.job?.id !== id) return;
  const { result, failure } = model.job;
  if (result) conclude(result);
  else openSheet(t("That was not saved"), () => h("p", explain(failure)));
}

/** While it is being saved, the progress stands in its place. A failure brings it back as it was filled in. */
export function form(fields, label, submit, ...otherButtons) {
  const sheet = model.sheet;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (sheet.isSaving) return;
    Object.assign(sheet, { failure: null, isSaving: true });
    redraw();
    await Promise.resolve(submit()).catch((failure) => tell(explain(failure), true));
    sheet.isSaving = false;
    redraw();
  };
  if (isBusy() && (sheet.isSaving || model.job.request === "change")) return progress();
  return h("form", { onsubmit }, fields, actions(otherButtons, h("button.button.primary", label)));
}

export function progress() {
  const { id, stage, phrase, step, done, total, request } = model.job;
  const isCancelled = model.cancelledJob === id && stage !== "saving" && stage !== "starting";
  const text = isCancelled
    ? t("Cancelling. A download is finished first.")
    : t(STAGES[stage], { phrase: phrase && quoted([phrase]) });
  const cancel = () => command("cancel_job").then(() => (model.cancelledJob = id));
  const canCancel = !isCancelled && request === "change" && ["checking", "preparing", "training"].includes(stage);
  return h(
    "div.progress",
    h("p", { role: "status" }, text),
    h("progress", total ? { key: "known", "aria-label": text, max: total, value: done } : { "aria-label": text }),
    step && note(t(step)),
    canCancel && actions(button(t("Cancel"), cancel)),
  );
}

/** Says how a change went. Returns whether there was nothing more to say than that it is saved. */
export function conclude(result, sheet) {
  const problems = result.findings.filter(isProblem);
  if (model.sheet === sheet) closeSheet();
  if (!problems.length && !result.needs_restart) return tell(t("Saved.")) ?? true;
  const toSettings = h("a.button", { href: "#device", onclick: closeSheet }, t("Settings"));
  const restart = [
    h("p", t("The board works after a restart.")),
    actions(button(t("Restart the speaker"), restartDevice)),
  ];
  openSheet(t("Saved, but not all of it works yet"), () => [
    findingRows(problems),
    result.notes.map((text) => note(english(text))),
    result.needs_restart ? restart : actions(toSettings),
  ]);
  return false;
}

/** A sheet with a form for a draft. `then` follows a save that left nothing to say. */
export function editSheet(title, fields, { then } = {}) {
  const draft = new Draft();
  const save = async (sheet) => conclude(await draft.save(), sheet) && !model.sheet && then?.(draft);
  openSheet(title, () => form(fields(draft, model.setup), t("Save"), () => save(model.sheet)), ["setup"]);
}

export async function restart(what) {
  await runJob({ request: "restart", what });
  tell(t("It has been restarted."));
}

export function restartDevice() {
  const work = () => command("job", { request: "restart", what: "device" });
  confirmFirst(
    t("Restart the speaker"),
    t("It is silent for about a minute. Timers and settings are kept."),
    t("Restart"),
    work,
  );
}
