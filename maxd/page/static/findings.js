// The doctor's findings, with advice that needs no shell. The doctor's own words are folded away beneath.

import { h } from "./dom.js";
import { T, t } from "./language.js";
import { english, note, rows, texts } from "./widgets.js";

const VERDICTS = { fault: T("Fault"), warning: T("Warning"), ok: T("Good"), skipped: T("Not checked") };
const PLUG_IN = T("Check that it is plugged in, or choose another sound card.");
const CARD_MAY_BE_FULL = T("The speaker's memory card may be full or worn out.");

/** What the owner calls a part, the doctor's areas in it, and what to try. */
const PARTS = [
  [T("The speaker's software"), ["bus", "daemon", "permissions", "libraries"], T("A restart may help.")],
  [
    T("Settings"),
    ["policy", "language"],
    T("Undo the last change, or show the details to whoever built this speaker."),
  ],
  [T("Memory card"), ["storage", "settings"], CARD_MAY_BE_FULL],
  [T("Wake phrases"), ["models"], T("Give an agent a wake phrase, or choose another one.")],
  [T("Your phrase"), ["phrase"], T("It may wake by mistake, or be missed. A longer phrase works better.")],
  [T("Sound cards"), ["audio", "cards", "board"], PLUG_IN],
  [T("Levels"), ["mixer"], T("Under Levels, let maxd set the sound cards' own levels. Then restart the speaker.")],
  [T("Loudspeaker"), ["speaker"], PLUG_IN],
  [
    T("Microphone"),
    ["microphone", "levels"],
    T("Check that it is plugged in and not muted. If it is too loud, lower its gain under Levels."),
  ],
  [
    T("Hearing its own sound"),
    ["loop", "echo"],
    T("Check the cable and the volume, and try again while the room is quiet."),
  ],
];
const AGENTS = [
  T("Agents"),
  [],
  T("An agent needs a moment to start. If this stays, restart it, or check its settings."),
];

export const isProblem = ({ verdict }) => verdict === "fault" || verdict === "warning";

export function findingRows(findings) {
  const partOf = ({ area }) => PARTS.find(([, areas]) => areas.includes(area)) ?? AGENTS;
  const rank = (found) => Object.keys(VERDICTS).findIndex((verdict) => found.some((each) => each.verdict === verdict));
  const parts = [...PARTS, AGENTS]
    .map((part) => [part, findings.filter((each) => partOf(each) === part)])
    .filter(([, found]) => found.length);
  const view = ([[name, , advice], found]) => {
    const verdict = Object.keys(VERDICTS)[rank(found)];
    const summary = h(
      "summary.row",
      texts(t(name), isProblem({ verdict }) && t(advice)),
      h("span.badge", { class: verdict }, t(VERDICTS[verdict])),
    );
    const details = found.map(({ area, text, fix }) => note(english(`${area}: ${text}${fix && ` (${fix})`}`)));
    return h("li", { key: name }, h("details", summary, details));
  };
  return [
    rows(parts.sort(([, one], [, other]) => rank(one) - rank(other)).map(view)),
    parts.length > 0 && note(t("Choose a line for its details.")),
  ];
}
