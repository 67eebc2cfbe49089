"""A private PipeWire, through which PortAudio has real, paced devices on a machine with no sound card."""

import asyncio
import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

RATE = 48000
CARD = {"input": "default", "output": "default"}
"""The policy's `audio` for a daemon that is started with `PipeWire.env`."""


class PipeWire:
    def __init__(self, folder):
        self.folder = folder
        private = dict.fromkeys(["XDG_RUNTIME_DIR", "PIPEWIRE_RUNTIME_DIR", "XDG_STATE_HOME"], str(folder))
        self.env = private | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/session"}
        self._processes = []
        # Where it is granted, real-time priority keeps a busy machine from putting gaps in the sound.
        granted = subprocess.run(["chrt", "-f", "30", "true"], stderr=subprocess.DEVNULL).returncode == 0
        self._urgent = ["chrt", "-f", "30"] if granted else []

    def start(self):
        self._spawn("dbus-daemon", "--session", "--nofork", f"--address={self.env['DBUS_SESSION_BUS_ADDRESS']}")
        self._spawn(*self._urgent, "pipewire", "-c", Path(__file__).with_suffix(".conf"))
        self._retry("pw-cli", "info", "0")
        self._spawn("wireplumber")
        self._retry("sh", "-c", "pw-metadata | grep -q default.audio.sink && pw-link -i | grep -q microphone")

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def loop_back(self):
        """From now on the microphone hears the speaker."""
        self._retry("pw-link", "speaker:monitor_FL", "microphone:input_MONO")

    def say(self, path):
        """Plays a file into the microphone, and returns the player's process."""
        name = f"voice{len(self._processes)}"  # the server may not yet have seen the last player go
        player = self._spawn(*self._urgent, "pw-play", "--target", "0", "-P", f"{{node.name={name}}}", path)
        self._retry("pw-link", f"{name}:output_MONO", "microphone:input_MONO")
        return player

    async def say_until(self, path, condition):
        """Repeats a sound, as a user would. A card does not wait for a busy machine, so a part may be lost."""
        async with asyncio.timeout(30):
            while not condition():
                player = self.say(path)
                while player.poll() is None and not condition():
                    await asyncio.sleep(0.02)
                player.kill()

    @contextlib.contextmanager
    def recording(self):
        """Gives a function that returns what the speaker's left channel has played so far, as floats."""
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            options = f"--target speaker --rate {RATE} --channels 2 --format f32 -P {{stream.capture.sink=true}}"
            recorder = self._spawn(*self._urgent, "pw-record", *options.split(), "-", stdout=file)
            self._retry("test", "-s", file.name)
            yield lambda: np.fromfile(file.name, np.float32, offset=64)[::2]  # past any header
            recorder.kill()

    def _spawn(self, *command, stdout=subprocess.DEVNULL):
        command = ["setpriv", "--pdeathsig", "KILL", *command]
        self._processes.append(
            subprocess.Popen(command, env=os.environ | self.env, stdout=stdout, stderr=subprocess.DEVNULL)
        )
        return self._processes[-1]

    def _retry(self, *command):
        deadline = time.monotonic() + 30
        while subprocess.run(command, env=os.environ | self.env, capture_output=True).returncode:
            assert time.monotonic() < deadline, f"{command} never succeeded"
            time.sleep(0.02)


@contextlib.contextmanager
def private_pipewire():
    with tempfile.TemporaryDirectory(prefix="pw-") as folder:
        server = PipeWire(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
