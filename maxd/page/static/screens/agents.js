// The agents that the speaker has, and those that can be added.

import { h } from "../dom.js";
import { T, listed, t } from "../language.js";
import { model, offer } from "../model.js";
import { nameOf, quoted, summaryOf } from "../terms.js";
import { avatar, card, linkRow, row, rows, texts } from "../widgets.js";
import { addAgent, showAgent } from "./agent.js";
import { whyNoChanges } from "./device.js";

const TROUBLE = { absent: T("Not running"), unresponsive: T("Not answering") };

export function agentsScreen() {
  const addable = Object.entries(offer()?.agents ?? {}).filter(
    ([id, it]) => !it.is_installed && !it.is_the_integrators && id !== "host",
  );
  return h(
    "div.columns",
    h(
      "div.column",
      card(
        t("On this speaker"),
        rows(model.device.agents.map(agentRow), t("None yet. An agent is one thing that the speaker can do.")),
      ),
    ),
    h("div.column", card(t("Add an agent"), whyNoChanges() || rows(addable.map(addableRow), t("You have them all.")))),
  );
}

function agentRow({ id, wake_words }) {
  const trouble = TROUBLE[model.state.agents[id]];
  const words = wake_words.length ? quoted(wake_words) : t("No wake phrase");
  return linkRow(
    id,
    () => showAgent(id),
    avatar(id),
    texts(nameOf(id), words),
    trouble && h("span.badge.fault", t(trouble)),
  );
}

export function obstacleTo(agent, hasSpeech) {
  if (agent.missing_programs.length)
    return t("It needs {programs}, which has to be installed by hand.", { programs: listed(agent.missing_programs) });
  return agent.speaks && !hasSpeech && t("It needs a speech service. Set one under Device.");
}

function addableRow([id, agent]) {
  const obstacle = obstacleTo(agent, offer().has_speech);
  const content = [avatar(id), texts(nameOf(id), obstacle || summaryOf(id))];
  return obstacle ? row(id, content) : linkRow(id, () => addAgent(id), content);
}
