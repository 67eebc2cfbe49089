// All that a browser sees before it is paired.

import { h } from "../dom.js";
import { textField } from "../fields.js";
import { t } from "../language.js";
import { model, redraw } from "../model.js";
import { connect, post } from "../server.js";
import { explain } from "../terms.js";
import { actions, button, card, loading, note } from "../widgets.js";

const BROWSERS = { Edg: "Edge", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", Safari: "Safari" };
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Macintosh: "Mac",
  Linux: "Linux",
};

const pairing = { ticket: "", code: "", failure: null, waiting: null };

export async function pairByLink() {
  const secret = location.hash.match(/^#pair=(.*)/)?.[1];
  if (secret === undefined) return;
  history.replaceState(null, "", "/");
  const isPaired = await post("hello").then(
    (hello) => hello.browser,
    () => false,
  );
  if (!isPaired) await attempt(() => prove("link", { secret }));
}

export function pairingScreen() {
  const failure = pairing.failure ?? (!model.hello && model.hasFailed && { code: "no_connection" });
  return h(
    "main.pairing",
    h("img", { src: "/static/icon.svg", alt: "", width: 64, height: 64 }),
    h("h1", t("Pair this browser")),
    failure && h("p.failure", { role: "alert" }, explain(failure)),
    model.hello
      ? card("", pairing.ticket ? codeForm() : pairing.waiting ? buttonWait() : ways())
      : !failure && loading(),
  );
}

function ways() {
  const has = (way) => model.hello.ways.includes(way);
  return [
    has("code") && h("p", t("Show that you are at the speaker. It says six digits, and you type them here.")),
    has("code") &&
      actions(
        button(t("Say a code"), sayCode, { class: "primary" }),
        has("button") && button(t("Use the button"), waitForButton),
      ),
    note(t("If you can log in to the speaker, this command prints a link that pairs a browser:")),
    h("code", "sudo maxd page link"),
  ];
}

function codeForm() {
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => prove("code", { ticket: pairing.ticket, secret: pairing.code.replace(/\D/g, "") }));
  };
  const digits = { class: "code", inputmode: "numeric", pattern: "(\\s*\\d){6}\\s*", required: true };
  return h(
    "form",
    { onsubmit },
    textField(t("The six digits that the speaker says"), pairing.code, (code) => (pairing.code = code), digits),
    actions(
      button(t("Back"), () => (pairing.ticket = "")),
      h("button.button.primary", t("Pair")),
    ),
  );
}

function buttonWait() {
  return [
    h("p", { role: "status" }, t("Press the speaker's pairing button within a minute.")),
    actions(button(t("Back"), () => pairing.waiting.abort())),
  ];
}

async function sayCode() {
  await attempt(async () => Object.assign(pairing, { ticket: await post("pair/say"), code: "" }));
  queueMicrotask(() => document.querySelector("input")?.focus());
}

async function waitForButton() {
  const { signal } = (pairing.waiting = new AbortController());
  await attempt(() => prove("button", {}, signal).catch((failure) => signal.aborted || Promise.reject(failure)));
  pairing.waiting = null;
}

async function prove(way, proof, signal) {
  const named = (names) => Object.entries(names).find(([sign]) => navigator.userAgent.match(sign))?.[1];
  const name = [named(BROWSERS), named(SYSTEMS)].filter(Boolean).join(", ");
  localStorage.token = await post(`pair/${way}`, { ...proof, name }, signal);
  await connect();
}

async function attempt(work) {
  pairing.failure = null;
  redraw();
  try {
    await work();
  } catch (failure) {
    pairing.failure = failure;
    if (failure.code === "code_expired") pairing.ticket = "";
  }
  redraw();
}
