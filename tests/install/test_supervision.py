"""The daemon as its service manager sees it, and on a bus that stalls."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from maxd.sdk import Agent
from maxd.testing import simulate, until

FOCUS_ONLY = {"audio": {"enabled": False}, "agents": {"radio": {}}}


class Inbox:
    """A datagram socket, like systemd's and the journal's."""

    def __init__(self, path):
        self.path, self.entries = str(path), []
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(self.path)
        self.socket.setblocking(False)

    def read(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                lines = self.socket.recv(1 << 16).decode().splitlines()
                if lines != ["READY=1"]:  # dbus-daemon's, which inherits the socket
                    self.entries.append(dict(line.split("=", 1) for line in lines))
        return self.entries

    async def next(self, field, containing=""):
        found = await until(lambda: next((e for e in self.read() if field in e and containing in e[field]), None))
        del self.entries[: self.entries.index(found) + 1]
        return found


@pytest.fixture
def inbox(tmp_path):
    inbox = Inbox(tmp_path / "s")
    with inbox.socket:
        yield inbox


@pytest.fixture
async def systemd(inbox, monkeypatch):
    """It reads at once, as systemd does: the kernel queues few datagrams, and the daemon does not wait."""
    asyncio.get_running_loop().add_reader(inbox.socket, inbox.read)
    monkeypatch.setenv("NOTIFY_SOCKET", inbox.path)
    monkeypatch.setenv("WATCHDOG_USEC", "1500000")
    yield inbox
    asyncio.get_running_loop().remove_reader(inbox.socket)


async def test_it_is_ready_without_a_card_and_feeds_the_watchdog(systemd):
    async with simulate({"audio": {"input": "room:/nowhere"}}) as device:
        ready = await systemd.next("READY")
        assert "speaker: ok; microphone: cannot reach" in ready["STATUS"]
        await systemd.next("WATCHDOG")
        await device.reload({})
        await systemd.next("STATUS", "microphone: ok")


async def test_sighup_reloads_and_is_ready_again_even_if_the_policy_is_bad(systemd):
    async with simulate(FOCUS_ONLY) as device:
        await systemd.next("READY")
        device.policy_file.write_text("agnts:")
        device.daemon.send_signal(signal.SIGHUP)
        assert int((await systemd.next("RELOADING"))["MONOTONIC_USEC"]) > 0
        await systemd.next("READY")
        assert "reload_failed" in device.log()
        assert "radio" in (await device.state())["agents"]


async def test_a_bad_policy_at_the_start_is_the_units_status(systemd, tmp_path):
    (tmp_path / "policy.yaml").write_text("agnts:")
    command = [
        sys.executable,
        "-m",
        "maxd",
        "run",
        "--config",
        tmp_path / "policy.yaml",
        "--bus",
        f"unix:path={tmp_path}/b",
    ]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"STATE_DIRECTORY": str(tmp_path)})
    assert result.returncode == os.EX_CONFIG
    await systemd.next("STATUS", "policy.yaml:1: agnts: unknown key")


@pytest.mark.parametrize("to_journal", [True, False])
def test_the_journal_gets_fields_only_when_it_is_standard_error(inbox, tmp_path, to_journal):
    program = f"""
import structlog
from maxd.daemon import logs, systemd
systemd.JOURNAL = {inbox.path!r}
logs.configure(verbose=False)
structlog.get_logger().warning("refused", agent="radio", reason="no\\nPRIORITY=0")
"""
    with (tmp_path / "stderr").open("w") as stderr:
        stream = os.fstat(stderr.fileno())
        env = os.environ | {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino + (not to_journal)}"}
        subprocess.run([sys.executable, "-c", program], stderr=stderr, env=env, check=True)
    if to_journal:
        (entry,) = inbox.read()
        assert (entry["PRIORITY"], entry["MAXD_EVENT"], entry["MAXD_AGENT"]) == ("4", "refused", "radio")
        assert entry["MESSAGE"].startswith("refused agent=radio reason=")
    else:
        assert not inbox.read()
    assert bool((tmp_path / "stderr").read_text()) != to_journal


async def test_a_stalled_bus_is_logged_once_and_agents_come_back(systemd):
    async with (
        simulate(FOCUS_ONLY) as device,
        Agent("radio", device.bus) as radio,
        radio.activity("content") as music,
    ):
        descriptors = Path(f"/proc/{device.daemon.pid}/fd")
        before, first_id = len(list(descriptors.iterdir())), music.id
        device.bus_daemon.send_signal(signal.SIGSTOP)
        try:
            await systemd.next("STATUS", "the bus does not answer")
            await systemd.next("WATCHDOG")  # a restart would not help
        finally:
            device.bus_daemon.send_signal(signal.SIGCONT)
        await systemd.next("READY")
        await until(lambda: music.id != first_id)
        assert [activity["agent"] for activity in (await device.state())["activities"]] == ["radio"]
        assert device.log().count("level=error") == device.log().count("bus_stalled") == 1
        await until(lambda: len(list(descriptors.iterdir())) <= before)


async def test_a_daemon_that_was_held_up_itself_does_not_blame_the_bus():
    async with simulate(FOCUS_ONLY) as device:
        radio = await device.connect("radio")
        device.daemon.send_signal(signal.SIGSTOP)
        await asyncio.sleep(7)
        device.daemon.send_signal(signal.SIGCONT)
        await radio.agent("Ready")
        assert "level=error" not in device.log()
