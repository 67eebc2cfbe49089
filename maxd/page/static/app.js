// Draws the page, and moves between its four screens.

import { concludeEarlierJob, isBusy, progress } from "./changing.js";
import { h, render } from "./dom.js";
import { T, t } from "./language.js";
import { model, onRedraw, redraw } from "./model.js";
import { agentsScreen } from "./screens/agents.js";
import { deviceScreen } from "./screens/device.js";
import { faults } from "./screens/faults.js";
import { nowScreen } from "./screens/now.js";
import { pairByLink, pairingScreen } from "./screens/pairing.js";
import { privacyScreen } from "./screens/privacy.js";
import { question } from "./screens/question.js";
import { connect, want } from "./server.js";
import { button, card, closeSheet, icon, loading } from "./widgets.js";

const SCREENS = {
  now: { title: T("Now"), view: nowScreen, topics: ["timeline", "timers"] },
  agents: { title: T("Agents"), view: agentsScreen, topics: ["setup"] },
  privacy: { title: T("Privacy"), view: privacyScreen, topics: ["privacy", "setup"] },
  device: { title: T("Device"), view: deviceScreen, topics: ["setup", "browsers"], worksWithoutDaemon: true },
};
const [page, dialog, asking, toast] = ["page", "sheet", "question", "toast"].map((id) => document.getElementById(id));

const current = () => (Object.hasOwn(SCREENS, location.hash.slice(1)) ? location.hash.slice(1) : "now");

function draw() {
  const screen = SCREENS[current()];
  const isPaired = Boolean(model.hello?.browser);
  want(["state", "device", "job", ...screen.topics, ...(model.sheet?.topics ?? [])]);
  document.title = isPaired ? `${t(screen.title)} · maxd` : "maxd";
  const focused = document.activeElement;
  render(page, isPaired ? [navigation(), main(screen)] : pairingScreen());
  render(toast, model.toast && h("p", model.toast.text));
  drawSheet();
  drawQuestion();
  if (!focused.isConnected && document.activeElement === document.body) focusHeading();
}

function focusHeading() {
  (dialog.open ? dialog.querySelector("h2") : page.querySelector("h1"))?.focus({ preventScroll: true });
}

/** It is open for seconds only, so it comes in front of everything. */
function drawQuestion() {
  const view = question();
  render(asking, view);
  if (!view) asking.close();
  else if (!asking.open) asking.showModal();
}

function navigation() {
  const link = ([name, { title }]) =>
    h("a", { key: name, href: `#${name}`, "aria-current": name === current() ? "page" : null }, icon(name), t(title));
  return h("nav", Object.entries(SCREENS).map(link));
}

function main(screen) {
  const canShow = model.isConnected && ((model.state && model.device) || screen.worksWithoutDaemon);
  const problems = faults();
  return h(
    "main",
    { key: current() },
    h("h1", { tabindex: -1 }, t(screen.title)),
    h("div.urgent", { "aria-live": "polite" }, problems, isBusy() && !model.sheet && card("", progress())),
    canShow ? screen.view() : !problems.length && loading(),
  );
}

let drawnSheet = null;

function drawSheet() {
  const sheet = model.sheet;
  if (sheet !== drawnSheet) {
    dialog.close();
    render(dialog, []);
  }
  drawnSheet = sheet;
  if (!sheet) return;
  const hadFailure = dialog.querySelector(".failure");
  render(dialog, [
    h(
      "header",
      h("h2", { id: "sheet-title", tabindex: -1 }, sheet.title),
      button(icon("reject"), closeSheet, { class: "plain", "aria-label": t("Close") }),
    ),
    sheet.failure && h("p.failure", { role: "alert", tabindex: -1 }, sheet.failure),
    sheet.view(),
  ]);
  if (!dialog.open) {
    asking.close(); // so that it opens again, on top
    dialog.showModal();
    if (!history.state?.hasSheet) history.pushState({ hasSheet: true }, ""); // Back then closes it
  }
  if (!hadFailure) dialog.querySelector(".failure")?.focus();
}

async function start() {
  await pairByLink();
  await connect();
}

dialog.onclose = () => dialog.open || closeSheet();
dialog.onclick = ({ target, clientY }) => {
  const isBackdrop = target === dialog && clientY < dialog.getBoundingClientRect().top;
  if (isBackdrop && !dialog.querySelector("form")) closeSheet();
};
onpopstate = closeSheet;
onhashchange = () => {
  if (location.hash.startsWith("#pair=")) return start();
  redraw();
  scrollTo(0, 0);
  queueMicrotask(focusHeading);
};
setInterval(() => model.timers?.length && current() === "now" && redraw(), 250);
onRedraw(draw);
start();
concludeEarlierJob();
