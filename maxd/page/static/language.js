// The page speaks the device's language. `LANGUAGE.json` beside this file has the translation of each English text.

const TRANSLATED = ["de"];

let translations = {};
export let language = "en";

/** With no word from the device, the browser's language counts. */
export async function setLanguage(tag) {
  const wanted = tag || navigator.language;
  const primary = wanted.split("-")[0];
  const isKnown = primary === "en" || TRANSLATED.includes(primary);
  const regional = navigator.languages.find((each) => each.split("-")[0] === (isKnown ? primary : "en"));
  if (primary !== language.split("-")[0]) {
    translations = TRANSLATED.includes(primary) ? await (await fetch(`/static/${primary}.json`)).json() : {};
  }
  language = document.documentElement.lang = regional ?? (isKnown ? primary : "en");
}

/** Translates `text`, and fills in each {name}. */
export const t = (text, values = {}) => (translations[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** Marks a text in a table for the translator. `t` translates it when it is shown. */
export const T = (text) => text;

export const listed = (things, type = "conjunction") => new Intl.ListFormat(language, { type }).format(things);
export const percent = (share) => share.toLocaleString(language, { style: "percent" });
export const timeOfDay = (date) => date.toLocaleTimeString(language, { timeStyle: "short" });

export function moment(seconds) {
  const date = new Date(seconds * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? timeOfDay(date) : date.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

export function languageName(tag) {
  try {
    return new Intl.DisplayNames(language, { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}
