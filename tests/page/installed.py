"""An installed device: a real daemon on an image's policy, and the real helper on that image.

Only systemd is stood in for. Run as a program, this file is the helper, with its `systemctl` sent to the test.
"""

import asyncio
import contextlib
import re
import socket
import sys
import tempfile
from pathlib import Path

from maxd.cli.main import main
from maxd.install import command, entries
from maxd.install.recipes import recipes
from maxd.install.system import System
from maxd.testing import until
from maxd.testing.simulation import OPEN_RULES, Simulation


class InstalledDevice(Simulation):
    def __init__(self, folder, stack, image):
        super().__init__(folder, stack, OPEN_RULES)
        self.image, self.policy_file, self.helper = image, image.policy, folder / "helper"
        self.told, self.on_the_device, self._agents = [], [], {}
        """What systemctl was told; what runs a program in the device's network; the agents' processes."""
        self.starts_agents = True
        users = ["root", *(f"maxd-{id}" for id in recipes())]  # which exist only in the image
        (folder / "passwd").write_text("".join(f"{user}:x:0:0::/:/bin/false\n" for user in users))
        self.env |= {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_PASSWD": str(folder / "passwd")}
        self.env |= {"NSS_WRAPPER_GROUP": "/etc/group", "MAXD_MODELS": str(image.root / "usr/local/share/maxd/models")}

    def edit(self, keys, value):
        self.policy_file.write_text(entries.with_value(self.policy_file.read_text(), keys, value))

    async def start_helper(self):
        from tests.page.rig import activated

        arguments = [__file__, self.folder / "systemd", "page", "helper", "--root", self.image.root]
        listening = ["--accept", "--listen", str(self.helper)]
        self.spawn("helper", *activated(self, listening, arguments, {"LD_PRELOAD": ""}))
        await until(self.helper.exists)

    async def systemctl(self, reader, writer):
        with contextlib.closing(writer):
            self.told.append(line := (await reader.readline()).decode().strip())
            if line == "reload-or-restart maxd.service":
                await self.device("Reload")
            for id in re.findall(r"maxd-agent@(\w+)", line) if self.starts_agents else ():
                if process := self._agents.pop(id, None):
                    process.terminate()
                    await asyncio.to_thread(process.wait)
                if line.startswith("restart") or (process and line.startswith("try-restart")):
                    self._start_agent(id)

    def _start_agent(self, id):
        drop_in = self.image.root / f"etc/systemd/system/maxd-agent@{id}.service.d/command.conf"
        program, *options = command.words_in(drop_in.read_text())
        module = f"maxd_agents.{Path(program).name.removeprefix('maxd-')}"
        (home := self.image.root / "var/lib/maxd-agents" / id).mkdir(exist_ok=True)
        env = self.env | {"STATE_DIRECTORY": str(home)}
        self._agents[id] = self.spawn(id, *self.on_the_device, sys.executable, "-m", module, *options, env=env)


@contextlib.asynccontextmanager
async def installed_device(image, *, with_audio=True):
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder, contextlib.ExitStack() as stack:
        device = InstalledDevice(Path(folder), stack, image)
        image.policy.write_text("# The integrator's comment.\nlanguage: en  # and another\nrouting: {model: none}\n")
        room = dict.fromkeys(["input", "output"], device.room.device) if with_audio else {"enabled": False}
        for key, value in room.items():
            device.edit(["audio", key], value)
        await device.start_bus()
        await device.start_daemon()
        async with await asyncio.start_unix_server(device.systemctl, device.folder / "systemd"):
            await device.start_helper()
            try:
                yield device
            finally:
                print(device.log("helper"))
        assert "Traceback" not in device.log("helper")


def _tell_the_test(_, *words):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(sys.argv[1])
        connection.sendall(f"{' '.join(words)}\n".encode())
        connection.recv(1)


if __name__ == "__main__":
    System.systemctl = _tell_the_test
    main(sys.argv[2:])
