// maxd's terms, in the owner's words.

import { T, listed, t } from "./language.js";

/** A name and a summary for each bundled agent. Any other goes by its id, so that it cannot pass for one of these. */
const BUNDLED = {
  homeassistant: [T("Home Assistant"), T("Controls your home, and plays what Home Assistant sends.")],
  timer: [T("Timer"), T("Timers, alarms, reminders and the time.")],
  music: [T("Music"), T("Plays a folder of music, by title, artist or album.")],
  chat: [T("Chat"), T("Answers questions with a language model, on a server that you name.")],
  programs: [T("System sound"), T("Plays the sound of any other program on this device.")],
  mpv: [T("Radio"), T("Plays an internet radio station when you say “play the radio”.")],
  mpd: [T("MPD"), T("The Music Player Daemon, for MPD apps.")],
  spotify: [T("Spotify"), T("Appears in the Spotify app. It needs Spotify Premium.")],
  librespot: [T("Spotify (librespot)"), T("Appears in the Spotify app, but cannot skip by voice.")],
  airplay: [T("AirPlay"), T("Appears in the AirPlay menu of a phone or a Mac.")],
  bluetooth: [T("Bluetooth"), T("Plays from a phone that has been paired with bluetoothctl.")],
  host: [T("Host"), T("Speaks for the device, and asks for your consent.")],
  device: [T("The speaker"), ""],
};

export const PERMISSIONS = {
  volume: T("May change the volume at any time"),
  mute: T("May mute the microphone"),
  unmute: T("May turn the microphone back on, even if you muted it"),
  choose_wake_words: T("May choose its own wake phrases"),
  unprompted_listening: T("May ask you something and listen, without being woken"),
  high_priority: T("May interrupt you, and come before alarms"),
  communication: T("May hold calls, and hears the room during them"),
  own_wake_engine: T("Hears the room all the time"),
  wake_word_audio: T("Gets the two seconds that end with its wake phrase"),
  host: T("Asks for your consent, and may read what the others heard and said"),
};

export const TRUST = {
  always: T("Always"),
  remember: T("Ask me once"),
  ask: T("Ask me each time"),
  never: T("Never"),
};

const LAYERS = {
  audio: T("your voice"),
  text: T("your words"),
  intent: T("what you asked for"),
  result: T("results"),
  history: T("recent conversation"),
  data: T("stored details"),
};

const REQUEST = ["audio", "text", "intent", "result"];

export const SETTINGS = {
  name: T("The speaker's name"),
  music_folder: T("Music folder"),
  radio: T("Address of the station's stream"),
  chat_url: T("Address of the server"),
  chat_model: T("Name of the model"),
};

export const SPEECH = { stt: T("Recogniser"), tts: T("Synthesiser"), voice: T("Voice") };

export const CONTROLS = {
  previous: T("Previous"),
  pause: T("Pause"),
  resume: T("Resume"),
  next: T("Next"),
  snooze: T("Snooze"),
  answer: T("Answer"),
  reject: T("Reject"),
  stop: T("Stop"),
};

const REFUSALS = {
  no_connection: T("The speaker does not answer. Check that it is on, and on the same network."),
  no_daemon: T("The speaker's software is not running."),
  too_long: T("That is too long."),
  not_paired: T("This browser is not paired."),
  link_expired: T("That link has expired, or was used before."),
  on_the_device: T("A browser on the speaker itself can pair only by a link."),
  too_many_tries: T("There have been too many tries. Unplug the speaker and plug it in again, or try tomorrow."),
  speaker_in_use: T("The speaker is busy. Try again when only music plays, or nothing."),
  cannot_speak: T("The speaker cannot play sound just now. Use a link."),
  wrong_code: T("That is not the code. Try again."),
  code_expired: T("That code no longer works. Ask for a new one."),
  several_waiting: T("Another browser was waiting too, so neither was paired."),
  not_pressed: T("The button was not pressed in time."),
  job_under_way: T("Another change is under way. Wait until it is done."),
  edited_meanwhile: T("The set-up has changed meanwhile, so nothing was saved. Check it, and save again."),
  not_installed: T("This speaker was started by hand, so its set-up cannot be changed here."),
  helper_failed: T("That did not finish. Look at what has changed, and try again."),
};

const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export const nameOf = (id) => (own(BUNDLED, id) ? t(BUNDLED[id][0]) : id);
export const summaryOf = (id) => own(BUNDLED, id) && t(BUNDLED[id][1]);
export const spoken = (word) => word.replaceAll("_", " ").replace(/(^| )\p{L}/gu, (first) => first.toUpperCase());
export const quoted = (words) =>
  listed(
    words.map((word) => t("“{text}”", { text: spoken(word) })),
    "disjunction",
  );

/** Of many agents, only the first two are named. */
export function namesOf(ids) {
  const names = ids.map(nameOf);
  return listed(names.length > 3 ? [...names.slice(0, 2), t("{count} more", { count: names.length - 2 })] : names);
}

export function layersOf(layers) {
  if (!REQUEST.every((layer) => layers.includes(layer))) return listed(layers.map((layer) => t(LAYERS[layer])));
  return listed([
    t("your spoken requests"),
    ...layers.filter((layer) => !REQUEST.includes(layer)).map((layer) => t(LAYERS[layer])),
  ]);
}

/** The device words its own errors in English, and names a setting by its flag. */
export function explain(failure) {
  if (failure.code) return t(REFUSALS[failure.code] ?? failure.code);
  const label = (flag, name) => {
    const text = own({ ...SETTINGS, ...SPEECH }, name.replace("-", "_"));
    return text ? t("“{text}”", { text: t(text) }) : flag;
  };
  const text = String(failure.error ?? failure).replace(/--([a-z-]+)/g, label);
  return text[0].toUpperCase() + text.slice(1);
}
