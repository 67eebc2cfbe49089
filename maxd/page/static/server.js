// Talks to the device: commands by POST, and live topics over one WebSocket.

import { model, redraw } from "./model.js";
import { setLanguage } from "./language.js";

const RETRY_MS = [250, 500, 1000, 2000, 4000];
const HIDDEN_MS = 30000; // a page that nobody looks at lets the server leave

let socket = null;
let topics = "";
let failures = 0;
let timer = 0;
const listeners = new Set();

/** Rejects with the server's `{code}` or `{error}`. */
export async function post(path, body = {}, signal = undefined) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${localStorage.token ?? ""}` };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${path}`, request).catch(() => Promise.reject({ code: "no_connection" }));
  const answer = await response.json().catch(() => ({ code: response.status === 413 ? "too_long" : "no_connection" }));
  if (answer?.code === "not_paired") connect();
  return response.ok ? answer : Promise.reject(answer);
}

export const command = (name, fields) => post(`do/${name}`, fields);

export async function connect() {
  clearTimeout(timer);
  disconnect();
  try {
    const hello = await post("hello");
    await setLanguage(hello.language);
    if (model.hello?.browser && !hello.browser) return location.reload(); // which forgets all that was shown
    model.hello = hello;
    if (hello.browser) open();
  } catch {
    retry();
  }
  redraw();
}

export function want(names) {
  const before = topics;
  topics = [...new Set(names)].sort().join(" ");
  if (topics !== before && socket?.readyState === WebSocket.OPEN) socket.send(topics);
}

/** Resolves with what `condition` gives, once that is true. */
export function until(condition) {
  return new Promise((resolve) => {
    const look = () => condition() && listeners.delete(look) && resolve(condition());
    listeners.add(look);
    look();
  });
}

function open() {
  disconnect();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/live`, ["maxd", localStorage.token]);
  socket.onopen = () => socket.send(topics);
  socket.onmessage = async ({ data }) => {
    const { now, ...news } = JSON.parse(data);
    failures = 0;
    Object.assign(model, news, { isConnected: true, clockAhead: now - Date.now() / 1000 });
    redraw();
    listeners.forEach((look) => look());
    if (news.device) await setLanguage(news.device.language).then(redraw);
  };
  socket.onclose = () => {
    disconnect();
    retry();
  };
}

function disconnect() {
  if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = null;
  Object.assign(model, { isConnected: false, state: undefined, meter: undefined }); // it must not pass for live
  redraw();
}

function retry() {
  clearTimeout(timer);
  model.hasFailed = true;
  if (!document.hidden) timer = setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
}

document.addEventListener("visibilitychange", () => {
  clearTimeout(timer);
  if (document.hidden) timer = setTimeout(disconnect, HIDDEN_MS);
  else if (!socket) connect();
});
