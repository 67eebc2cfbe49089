// Why each thing happened. docs/dbus-device.md has the fields of a happening.

import { h } from "../dom.js";
import { T, moment, t } from "../language.js";
import { model } from "../model.js";
import { CONTROLS, nameOf, quoted } from "../terms.js";
import { card, row, shortList } from "../widgets.js";

/** By what happened, and then by the first of its cause and its kind that is here. */
const SENTENCES = {
  began: {
    wake_word: T("{agent} woke up, because it heard {word}."),
    reported: T("{agent} woke up, because it heard its own wake phrase."),
    button: T("{agent} woke up, because Talk was pressed."),
    transfer: T("The conversation was handed over to {agent}."),
    delegation: T("{other} passed your request on to {agent}."),
    consent: T("{agent} asked whether {other} may be given something."),
    dialog: T("{agent} spoke up by itself."),
    communication: T("{agent} began a call."),
    alerts: T("{agent} began to ring."),
    notifications: T("{agent} played a message."),
    content: T("{agent} began to play."),
  },
  ended: {
    barge_in: T("{agent} was interrupted by {other}."),
    replaced: T("{agent} stopped, because {other} took its place."),
    stopped: T("{agent} was stopped."),
    deadline: T("{agent} was cut off, because it took too long."),
    setup: T("{agent} stopped, because the set-up began."),
    muted: T("{agent} stopped listening, because the microphone was muted."),
    microphone_lost: T("{agent} stopped listening, because the microphone failed."),
    deregistered: T("{agent} stopped, because its program ended."),
    policy: T("{agent} stopped, because its permissions changed."),
    declined: T("{agent} could not help with that."),
    failed: T("Something went wrong with {agent}."),
    dialog: T("The conversation with {agent} ended."),
    other: T("{agent} stopped playing."),
  },
  gave_way: {
    attenuate: T("{agent} played more quietly, to make way for {other}."),
    pause: T("{agent} paused, to make way for {other}."),
    itself: T("{agent} made way for its own conversation."),
  },
  controlled: { other: T("{agent} was told: {control}.") },
  not_handed_over: {
    not_permitted: T("{agent} had no permission to pass your request on to {other}."),
    unavailable: T("{agent} could not pass your request on, because {other} was not running."),
    no_candidate: T("{agent} found no agent for your request."),
    other: T("{agent} passed your request on, but nothing came of it."),
  },
  wake_refused: {
    unavailable: T("{agent} could not wake up, because it was not running."),
    muted: T("{agent} could not wake up, because the microphone was muted."),
    microphone_lost: T("{agent} could not wake up, because the microphone does not work."),
    other: T("{agent} could not wake up, because the speaker was busy."),
  },
  left: { other: T("The program of {agent} ended.") },
  muted: { other: T("The microphone was muted.") },
  unmuted: { other: T("The microphone was turned back on.") },
};

/** Another line says the same, or a short message has simply ended. */
const isRedundant = ({ what, cause, kind }) =>
  what === "ended" &&
  (["transferred", "taken_back"].includes(cause) || (kind === "notifications" && cause === "finished"));

export function timelineCard() {
  const happenings = (model.timeline ?? []).filter((each) => !isRedundant(each)).reverse();
  const view = (each) => row(each.number, h("span.texts", sentence(each)), h("time.note", moment(each.time)));
  return card(
    t("What happened"),
    shortList("timeline", happenings, view, 8, t("Nothing yet. What you say is never shown here.")),
  );
}

function sentence({ what, agent, kind, cause, other, detail }) {
  const sentences = SENTENCES[what];
  return t((other === agent && sentences.itself) || (sentences[cause] ?? sentences[kind] ?? sentences.other), {
    agent: nameOf(agent),
    other: other ? nameOf(other) : t("another agent"),
    word: detail && quoted([detail]),
    control: CONTROLS[cause] && t(CONTROLS[cause]),
  });
}
