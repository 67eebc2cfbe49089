// The pieces that every screen is made of.

import { h } from "./dom.js";
import { t } from "./language.js";
import { model, redraw } from "./model.js";
import { explain, nameOf } from "./terms.js";

const TOAST_MS = 8000;
const TINTS = 6;
const ICONS = {
  now: "M4 10v4M9.3 5v14M14.7 8v8M20 10v4",
  agents: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM17 14v6M14 17h6",
  privacy: "M12 3l8 3v6c0 4.500-3.200 7.800-8 9c-4.800-1.200-8-4.500-8-9V6zM9 12l2 2l4-4",
  device: "M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 106 0a3 3 0 10-6 0M5 17a3 3 0 106 0a3 3 0 10-6 0",
  microphone: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM5 11a7 7 0 0014 0M12 18v3",
  muted: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM5 11a7 7 0 0014 0M12 18v3M4 3l16 18",
  talk: "M4 5h16v11H10l-4 4v-4H4z",
  volume: "M4 9v6h4l5 4V5L8 9zM16.500 8.500a5 5 0 010 7",
  stop: "M6 6h12v12H6z",
  pause: "M8 5v14M16 5v14",
  resume: "M7 5l12 7l-12 7z",
  next: "M5 6l9 6l-9 6zM18 6v12",
  previous: "M19 6l-9 6l9 6zM6 6v12",
  snooze: "M4 13a8 8 0 1016 0a8 8 0 10-16 0M12 9v4l3 2M5 3L2 6M19 3l3 3",
  answer: "M5 12l5 5l9-10",
  reject: "M6 6l12 12M18 6L6 18",
  more: "M9 6l6 6l-6 6",
  network: "M3 12a9 9 0 1018 0a9 9 0 10-18 0M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export function avatar(id) {
  const tint = [...id].reduce((sum, letter) => sum * 7 + letter.charCodeAt(0), 0) % TINTS;
  return h("span.avatar", { class: `tint${tint}`, "aria-hidden": true }, nameOf(id)[0].toUpperCase());
}

export const card = (title, ...children) => h("section.card", { key: title }, title && h("h2", title), children);
export const note = (...children) => h("p.note", children);
export const texts = (title, ...notes) =>
  h(
    "span.texts",
    h("span.title", title),
    notes.map((text) => text && h("span.note", text)),
  );
export const rows = (items, whenEmpty) => (items.length ? h("ul.rows", items) : whenEmpty && note(whenEmpty));
export const row = (key, ...children) => h("li", { key }, h("div.row", children));
export const loading = () => note(t("Loading…"));

/** Text that someone else wrote. It cannot turn round the direction of what follows it. */
export const foreign = (text) => h("bdi", text);

/** What the device words itself is in English. */
export const english = (text) => h("bdi", { lang: "en" }, text);

export const linkRow = (key, open, ...children) =>
  h("li", { key }, h("button.row", { type: "button", onclick: open }, children, icon("more")));

/** A failure of `work` is shown. */
export function button(label, work, attributes = {}) {
  const onclick = async () => {
    try {
      await work();
    } catch (failure) {
      tell(explain(failure), true);
    }
    redraw();
  };
  return h("button.button", { type: "button", key: attributes.class, onclick, ...attributes }, label);
}

export const actions = (...buttons) => h("div.actions", buttons);

/** Shows only the first of `items`, until the owner asks for more. */
export function shortList(name, items, view, first, whenEmpty) {
  const count = (model.listLengths ??= {})[name] ?? first;
  const more = () => (model.listLengths[name] = count + 50);
  return [
    rows(items.slice(0, count).map(view), whenEmpty),
    items.length > count && actions(button(t("Show more"), more)),
  ];
}

/** In the open sheet, which would hide anything else; or else for a moment at the foot of the page. */
export function tell(text, isFailure = false) {
  if (model.sheet && isFailure) model.sheet.failure = text;
  else {
    const toast = (model.toast = { text });
    setTimeout(() => model.toast === toast && ((model.toast = null), redraw()), TOAST_MS);
  }
  redraw();
}

export function openSheet(title, view, topics = []) {
  model.sheet = { title, view, topics };
  redraw();
}

export function closeSheet() {
  model.sheet = null;
  redraw();
}

export function confirmFirst(title, consequence, label, work) {
  const goOn = async () => {
    const sheet = model.sheet;
    await work();
    if (model.sheet === sheet) closeSheet();
  };
  openSheet(title, () => [
    h("p", consequence),
    actions(button(t("Cancel"), closeSheet), button(label, goOn, { class: "danger" })),
  ]);
}
