// All that the screens show. The server's topics arrive here under their names; `redraw` follows every change.

export const model = {
  hello: null, // the server's first answer
  isConnected: false,
  clockAhead: 0, // seconds by which the device's clock is ahead of this one
  sheet: null, // the open dialog: {title, view, topics}
};

let draw = () => {};
let isDue = false;

export function onRedraw(work) {
  draw = work;
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

export const deviceTime = () => Date.now() / 1000 + model.clockAhead;

/** What the helper says can be chosen, if it has answered and the device can be changed. */
export const offer = () => (model.setup?.version && !model.setup.is_read_only ? model.setup : null);

export const agentCalled = (id) => model.device?.agents.find((agent) => agent.id === id);
