// A form's fields. Each shows `value`, and gives what the owner makes of it to `set`.

import { h } from "./dom.js";
import { redraw } from "./model.js";
import { texts } from "./widgets.js";

const changing = (set, read) => (event) => {
  set(read(event.target));
  redraw();
};

const field = (label, control, hint) =>
  h("label.field", { key: label }, h("span", label), control, hint && h("span.note", hint));

export function textField(label, value, set, { hint, ...attributes } = {}) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 1000 };
  return field(
    label,
    h("input", { ...plain, value, oninput: changing(set, (input) => input.value), ...attributes }),
    hint,
  );
}

/** `options` has the label of each value. */
export function choiceField(label, value, set, options, hint) {
  const all = Object.entries({ ...options, [value]: options[value] ?? value });
  const choices = all.map(([key, text]) => h("option", { key, value: key }, text));
  return field(label, h("select", { value, onchange: changing(set, (select) => select.value) }, choices), hint);
}

export function sliderField(label, value, set, { min = 0, max = 1, step = 0.05, shown }) {
  const oninput = changing(set, (input) => input.valueAsNumber);
  const input = h("input", { type: "range", min, max, step, value, oninput, "aria-valuetext": shown(value) });
  return h(
    "label.field",
    { key: label },
    h("span.spread", label, h("span.note", { "aria-hidden": true }, shown(value))),
    input,
  );
}

export function switchField(label, checked, set, { hint, ...attributes } = {}) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    checked,
    onchange: changing(set, (it) => it.checked),
    ...attributes,
  });
  return h("label.row", { key: label }, texts(label, hint), input);
}

export const group = (legend, ...fields) => h("fieldset", { key: legend }, h("legend", legend), fields);
