"""A whole agent on plain pydbus, with nothing of maxd imported: woken, it listens, and says back what it heard.

To make an assistant of it, replace `answer`. `docs/without-sdk.md` is the guide.
"""

import argparse
import os
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

try:
    import pydbus
    from gi.repository import Gio, GLib
except ImportError as error:
    sys.exit(f"{error}: install maxd's extra pydbus, or run this file with Debian's python3 and python3-pydbus")

NAME, PATH, AGENT1 = "org.maxd.Manager1", "/org/maxd/Manager1", "org.maxd.Agent1"
RATE, SECOND = 16000, 32000  # frames and bytes: the microphone is mono s16le
USUAL_LEVEL = -30  # dB, of a user who pressed the button, so that no wake word tells how loud they are
PATIENCE, PAUSE, LONGEST = 5 * SECOND, SECOND, 10 * SECOND  # before a word, after the last one, and in all


def answer(heard: bytes) -> bytes:
    """From the user's words to the agent's, both as 16 kHz mono s16le."""
    return heard


class Dialog:
    """Nothing here blocks on a stream, so the main loop goes on taking signals and answering the daemon's pings."""

    def __init__(self, bus: Any, daemon: Any, id: int, level: float) -> None:
        self.bus, self.daemon, self.id = bus, daemon, id
        self.loud = 32768 * 10 ** (level / 20)  # the user's peaks pass this, and other sounds do not
        self.stream: socket.socket | None = None
        self.watch = 0
        self.heard, self.last_loud = b"", 0
        self.unsent = memoryview(b"")

    def listen(self) -> None:
        self.daemon.Listen(self.id)
        self.open("OpenMicrophone", "(u)", self.id)
        self.when(GLib.IO_IN, self.hear)

    def hear(self, stream: socket.socket) -> None:
        if not (data := stream.recv(SECOND // 10)):  # the dialog is over, and Ended is on its way
            return self.close()
        start = len(self.heard) // 2 * 2
        self.heard += data
        samples = memoryview(self.heard)[start : len(self.heard) // 2 * 2].cast("h")
        if max(samples, default=0) > self.loud:
            self.last_loud = len(self.heard)
        if len(self.heard) >= min(self.last_loud + PAUSE if self.last_loud else PATIENCE, LONGEST):
            self.speak() if self.last_loud else self.end()
        return None

    def speak(self) -> None:
        self.daemon.Think(self.id)
        self.unsent = memoryview(answer(self.heard[: self.last_loud // 2 * 2]))
        self.daemon.Speak(self.id)
        self.daemon.SetControls(self.id, ["stop"])
        self.open("OpenSpeaker", "(uuu)", self.id, RATE, 1)
        self.when(GLib.IO_OUT, self.send)

    def send(self, stream: socket.socket) -> None:
        self.unsent = self.unsent[stream.send(self.unsent) :]
        if not self.unsent:
            stream.shutdown(socket.SHUT_WR)
            self.when(GLib.IO_IN, lambda _: self.end())  # a byte comes once the last sample has been played

    def end(self) -> None:
        self.close()
        self.daemon.End(self.id)

    def open(self, method: str, signature: str, *arguments: int) -> None:
        """pydbus's proxies drop a reply's descriptors, so this goes to the GDBus connection beneath."""
        self.close()
        reply, descriptors = self.bus.con.call_with_unix_fd_list_sync(
            NAME, PATH, AGENT1, method, GLib.Variant(signature, arguments), None, Gio.DBusCallFlags.NONE, -1, None, None
        )
        self.stream = socket.socket(fileno=descriptors.steal_fds()[reply.unpack()[0]])
        self.stream.setblocking(False)

    def when(self, condition: int, step: Callable[[socket.socket], None]) -> None:
        """Runs `step` whenever the stream is ready, in place of the step before."""
        assert self.stream
        self.unwatch()
        stream = self.stream
        self.watch = GLib.io_add_watch(
            stream.fileno(), GLib.PRIORITY_DEFAULT, condition | GLib.IO_HUP, lambda *_: self.attempt(step, stream)
        )

    def attempt(self, step: Callable[..., None], *arguments: object) -> bool:
        """A dialog can end at any moment, as when the user breaks in. Then calls and streams fail, and that is all."""
        try:
            step(*arguments)
        except ConnectionError:
            self.close()
        except GLib.Error as error:
            self.close()
            if Gio.DBusError.get_remote_error(error) != "org.maxd.Error.NoSuchClaim":
                print(error.message, file=sys.stderr)
        return True

    def unwatch(self) -> None:
        if self.watch:
            GLib.source_remove(self.watch)
        self.watch = 0

    def close(self) -> None:
        self.unwatch()
        if self.stream:
            self.stream.close()
        self.stream = None


class Agent:
    def __init__(self, bus: Any, id: str) -> None:
        self.bus, self.id = bus, id
        self.dialogs: dict[int, Dialog] = {}
        self.loop = GLib.MainLoop()
        self.fault: str | None = None
        # The signals are addressed to this connection alone. Naming the sender keeps others from faking them.
        bus.subscribe(sender=NAME, object=PATH, signal_fired=self.receive)
        bus.watch_name(NAME, name_appeared=self.register, name_vanished=self.forget)

    def register(self, _owner: str) -> None:
        """Runs at the start, and again whenever the daemon has restarted."""
        try:
            self.daemon = self.bus.get(NAME, PATH)[AGENT1]
            self.daemon.Register(self.id, {})
            self.daemon.Ready()
        except GLib.Error as error:
            if (Gio.DBusError.get_remote_error(error) or "").startswith("org.maxd."):  # else it has gone again
                self.quit(error.message.split(": ", 1)[-1])

    def forget(self) -> None:
        while self.dialogs:
            self.dialogs.popitem()[1].close()

    def receive(self, _sender: str, _path: str, _interface: str, name: str, arguments: tuple[Any, ...]) -> None:
        match name, arguments:
            case "DialogStarted", (id, cause):
                dialog = self.dialogs[id] = Dialog(self.bus, self.daemon, id, cause.get("level", USUAL_LEVEL))
                dialog.attempt(dialog.listen)
            case "ControlInvoked", (id, "stop", _details) if id in self.dialogs:
                self.dialogs[id].attempt(self.dialogs[id].end)
            case "Ended", (id, _reason) if id in self.dialogs:
                self.dialogs.pop(id).close()
            case "Terminated", _:
                self.quit()
            case "Deregistered", (reason,):
                self.quit(reason)

    def quit(self, fault: str | None = None) -> None:
        if self.loop.is_running():
            self.fault = fault and f"{self.id}: {fault}"
            self.loop.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description="An agent for maxd that says back what it hears.")
    parser.add_argument("--id", default="parrot", help="the agent's name in the policy (default: parrot)")
    parser.add_argument("--bus", default=os.environ.get("MAXD_BUS") or "system", help="system, session or an address")
    options = parser.parse_args()
    try:
        known = {"system": pydbus.SystemBus, "session": pydbus.SessionBus}
        bus = known[options.bus]() if options.bus in known else pydbus.connect(options.bus)
    except GLib.Error as error:
        sys.exit(f"cannot reach the bus {options.bus}: {error.message}")
    agent = Agent(bus, options.id)
    bus.con.set_exit_on_close(False)
    bus.con.connect("closed", lambda *_: agent.quit("the bus has gone away"))
    for number in (signal.SIGINT, signal.SIGTERM):
        GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, number, agent.quit)
    agent.loop.run()
    sys.exit(agent.fault)


if __name__ == "__main__":
    main()
