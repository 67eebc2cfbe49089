// A question of consent that the speaker is asking just now.

import { h } from "../dom.js";
import { t } from "../language.js";
import { model, redraw } from "../model.js";
import { command } from "../server.js";
import { layersOf, nameOf } from "../terms.js";
import { actions, button, foreign, note } from "../widgets.js";

const READING_MS = 1500; // it appears unasked, perhaps under a finger that is already moving

let shown = {};

export function question() {
  const asked = model.state?.consent;
  if (!asked) {
    shown = {};
    return null;
  }
  const dialog = model.state.dialog.id;
  if (shown.dialog !== dialog) {
    const fresh = (shown = { dialog });
    setTimeout(() => {
      fresh.wasRead = true;
      redraw();
    }, READING_MS);
  }
  const answer = (granted) => () => command("answer", { dialog, granted });
  const names = { giver: nameOf(asked.giver), receiver: nameOf(asked.receiver), what: layersOf(asked.layers) };
  const remembered = asked.any_giver
    ? t("Your answer is remembered, and holds for every agent that gives to {receiver}.", names)
    : t("Your answer is remembered.");
  return [
    h("h2", { id: "question-title", tabindex: -1, autofocus: true }, t("May {giver} give {receiver} {what}?", names)),
    h("p", reason([...asked.items, asked.purpose])),
    asked.remember && note(remembered),
    actions(
      button(t("No"), answer(false), { disabled: !shown.wasRead }),
      button(t("Yes"), answer(true), { class: "primary", disabled: !shown.wasRead }),
    ),
  ];
}

export function reason(parts) {
  return (
    parts.some(Boolean) && h("span.note", t("In the agent's words:"), " ", foreign(parts.filter(Boolean).join(", ")))
  );
}
