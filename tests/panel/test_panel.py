"""The panel's own process against a real daemon, judged by the bytes that reach its devices."""

import asyncio
import json
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from maxd.testing import until
from tests.support import NO_AUDIO, PATIENT, TRUSTED

ecodes = pytest.importorskip("evdev").ecodes

AGENTS = {"kitchen": {"colour": "#102030", **TRUSTED}, "butler": {"color": "green"}}
HAT = {
    "board": "respeaker-2mic-v2",
    "audio": NO_AUDIO,
    "deadlines": PATIENT,
    "panel": {"brightness": 1},
    "agents": AGENTS,
}
SPI, RING = "spidev0.0", "usb-2886-0018"
DARK, RED, ORANGE, KITCHEN, GREEN = "ff000000", "ff0000ff", "ff0050ff", "ff302010", "ff00ff00"


class Bench:
    def __init__(self, simulation):
        self.simulation, self.dev = simulation, simulation.folder / "dev"
        (self.dev / "input").mkdir(parents=True)
        (self.dev / "gpiochip0").write_text("gpio-brcmstb@107d508500")  # as on a Pi 5 with an early kernel
        (self.dev / "gpiochip4").write_text("pinctrl-rp1")
        self.plug(SPI)
        os.mkfifo(self.dev / "chip4.17")

    def start(self, *options):
        command = "-m", "tests.panel.bench", self.dev, "panel", "--config", self.simulation.policy_file, *options
        self.process = self.simulation.spawn("panel", sys.executable, *command, cwd=Path(__file__).parents[2])
        return self

    def plug(self, *names):
        for name in names:
            (self.dev / name).touch()

    def sent(self, name=SPI):
        return [json.loads(line) for line in (self.dev / name).read_text().split("\n")[:-1]]

    def pixels(self):
        return [frame["bytes"][8:32] for frame in self.sent()]

    async def shows(self, *pixels):
        await until(lambda: self.pixels()[-1:] == ["".join(pixels) * (3 // len(pixels))])

    async def flashes(self, *pixels):
        before = len(self.pixels())
        await until(lambda: "".join(pixels) * (3 // len(pixels)) in self.pixels()[before:])

    def log(self):
        return self.simulation.log("panel")

    async def button(self, *levels):
        await until((self.dev / "settings.17").exists)
        (self.dev / "chip4.17").write_bytes(bytes(levels))

    def plug_keys(self, node, name, *codes):
        (self.dev / f"{node}.json").write_text(json.dumps([name, codes]))
        os.mkfifo(self.dev / "input" / node)

    def key(self, node, code, *values):
        events = [struct.pack("llHHi", 0, 0, ecodes.EV_KEY, code, value) for value in values]
        (self.dev / "input" / node).write_bytes(b"".join(events))

    async def ends(self):
        await until(lambda: self.process.poll() is not None)
        assert self.process.returncode == 0, self.log()


async def started(simulation):
    """The panel, once it follows the daemon."""
    bench = Bench(simulation).start()
    await simulation.device("SetMuted", True)
    await bench.shows(RED)
    await simulation.device("SetMuted", False)
    await bench.shows(DARK)
    return bench


async def listen(simulation, peer, agent):
    id = await simulation.device("Wake", agent)
    await peer.agent("Listen", id)
    return id


async def test_lights_say_who_listens_and_go_off_on_exit(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        kitchen, butler = await simulation.connect("kitchen"), await simulation.connect("butler")
        id = await listen(simulation, kitchen, "kitchen")
        await bench.shows(KITCHEN)
        assert bench.sent()[-1] == {"mode": 0, "hz": 8_000_000, "bytes": "00000000" + KITCHEN * 3 + "0000000000"}
        await kitchen.agent("Think", id)
        await bench.flashes("ff0f0a05", KITCHEN, "ff050302")
        await kitchen.agent("End", id)
        await listen(simulation, butler, "butler")
        await bench.shows(GREEN)
        bench.process.terminate()
        await bench.ends()
        await bench.shows(DARK)


async def test_a_still_picture_never_wakes_the_process(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        await simulation.device("SetMuted", True)
        await bench.shows(RED)
        status = Path(f"/proc/{bench.process.pid}/status")

        async def sleeps():
            before = status.read_text().split("voluntary_ctxt_switches", 1)[1]
            await asyncio.sleep(2.5)
            return status.read_text().split("voluntary_ctxt_switches", 1)[1] == before

        await until(sleeps)


async def test_a_lost_daemon_or_bus_is_a_fault_and_not_the_last_picture(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        await listen(simulation, await simulation.connect("kitchen"), "kitchen")
        await bench.shows(KITCHEN)
        simulation.daemon.send_signal(signal.SIGSTOP)
        await bench.flashes(ORANGE)
        simulation.daemon.send_signal(signal.SIGCONT)
        await bench.shows(KITCHEN)
        simulation.daemon.kill()
        simulation.daemon.wait()
        await bench.flashes(ORANGE)
        await bench.button(0, 1)
        await until(lambda: "press_refused" in bench.log())
        simulation.bus_daemon.terminate()
        simulation.bus_daemon.wait()
        await simulation.start_bus()
        await simulation.start_daemon()
        await simulation.device("SetMuted", True)
        await bench.shows(RED)


async def test_it_waits_for_the_daemon_and_shows_an_audio_fault_beside_mute(shared_device):
    async with shared_device.lend(HAT) as simulation:
        simulation.daemon.terminate()
        simulation.daemon.wait()
        bench = Bench(simulation).start()
        await bench.flashes(ORANGE)
        simulation.write_policy(HAT | {"audio": {"input": f"room:{simulation.folder}/unplugged"}})
        await simulation.start_daemon()
        await simulation.device("SetMuted", True)
        await bench.flashes(RED, ORANGE, ORANGE)


async def test_the_one_button_talks_stops_and_mutes(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        butler = await simulation.connect("butler")
        await butler.agent("RequestActivity", "content", "restricted", {})
        await bench.button(0, 1)
        assert (await butler.signal("DialogStarted"))[1] == {"kind": "button"}  # the first that runs
        assert json.loads((bench.dev / "settings.17").read_text()) == ["PULL_UP", 0.02]
        await bench.button(0, 1)
        await simulation.until(lambda state: "dialog" not in state)
        await butler.agent("RequestActivity", "alerts", "restricted", {})
        await bench.flashes(GREEN)
        await bench.button(0, 1)
        await simulation.until(lambda state: [each["type"] for each in state["activities"]] == ["content"])
        for colour in (RED, DARK):
            await bench.button(0)
            await bench.shows(colour)
            await bench.button(1)
        await bench.button(0)  # presses are served in order, so the releases before this one have been
        await bench.shows(RED)
        assert [name for name, _ in butler.signals].count("DialogStarted") == 0


async def test_keys_come_and_go_and_only_the_named_device_counts(shared_device):
    keys = [{"key": "volumeup", "press": "volume_up", "device": "jabra"}, {"key": "KEY_MICMUTE", "press": "mute"}]
    async with shared_device.lend(HAT | {"panel": {"brightness": 1, "keys": keys}}) as simulation:
        bench = await started(simulation)
        assert bench.log().count("KEY_VOLUMEUP on jabra, KEY_MICMUTE") == 1
        bench.plug_keys("event0", "vc4-hdmi", ecodes.KEY_VOLUMEUP, ecodes.KEY_MICMUTE)
        await until(lambda: "with KEY_VOLUMEUP on jabra:" in bench.log())
        for times, node in enumerate(["event1", "event2"], 1):
            bench.plug_keys(node, "Jabra SPEAK 410", ecodes.KEY_VOLUMEUP)
            await until(lambda times=times: bench.log().count("event=panel_ok part=keys") == times)
            bench.key("event0", ecodes.KEY_VOLUMEUP, 1, 0)
            bench.key(node, ecodes.KEY_VOLUMEUP, 1, 2, 2, 0)
            await simulation.until(lambda state, times=times: state["volume"] == round(0.7 + times / 10, 1))
            (bench.dev / "input" / node).unlink()
            await until(lambda times=times: bench.log().count("with KEY_VOLUMEUP on jabra:") == times + 1)
        bench.key("event0", ecodes.KEY_MICMUTE, 1, 0, 1, 0, 1, 0)
        await until(lambda: bench.pixels().count(RED * 3) >= 2)
        await simulation.until(lambda state: state["muted"] and state["volume"] == 0.9)


async def test_each_driver_sends_its_bytes_and_a_missing_one_stops_no_other(shared_device):
    panel = {"brightness": 1, "usb_ring": True, "led": {"pin": 25, "active_low": True}}
    async with shared_device.lend(HAT | {"board": "respeaker-4mic", "panel": panel}) as simulation:
        bench = Bench(simulation)
        bench.plug("spidev0.1", "chip4.5", "chip4.25")
        bench.start()
        await listen(simulation, await simulation.connect("kitchen"), "kitchen")
        lit = {"mode": 0, "hz": 8_000_000, "bytes": "00000000" + KITCHEN * 12 + "0000000000"}
        await until(lambda: bench.sent("spidev0.1")[-1:] == [lit] and bench.sent("chip4.25")[-1:] == [0])
        assert bench.sent("chip4.5") == [1]
        await asyncio.sleep(1)
        assert bench.log().count("panel_fault") == 1
        bench.plug(RING)
        ring = [[0x40, 0, 0x20, 0x1C, "1f"], [0x40, 0, 0x22, 0x1C, "00"], [0x40, 0, 6, 0x1C, "10203000" * 12]]
        await until(lambda: bench.sent(RING) == ring)
        (bench.dev / RING).unlink()
        await simulation.device("SetVolume", 0.5)
        await until(lambda: "No such device" in bench.log())
        bench.plug(RING)
        await until(lambda: bench.sent(RING) == ring)
        bench.process.send_signal(signal.SIGINT)
        await bench.ends()
        assert (bench.sent("chip4.5"), bench.sent("chip4.25")[-1], bench.sent(RING)[-1][4]) == ([1, 0], 1, "00" * 48)


async def test_sighup_takes_a_good_policy_and_keeps_the_old_for_a_bad_one(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        await listen(simulation, await simulation.connect("kitchen"), "kitchen")
        await bench.shows(KITCHEN)
        simulation.write_policy(HAT | {"panel": {"keys": {"key": "KEY_VOLUMUP"}}})
        bench.process.send_signal(signal.SIGHUP)
        await until(lambda: "there is no key KEY_VOLUMUP; did you mean KEY_VOLUMEUP?" in bench.log())
        await bench.shows(KITCHEN)
        absent = {"user": "no-such-user", "wake_words": ["no_such_model"]}
        simulation.write_policy(HAT | {"agents": {"kitchen": {"colour": "green", **absent}}})
        bench.process.send_signal(signal.SIGHUP)
        await bench.shows(GREEN)
        simulation.write_policy(HAT | {"board": "none"})
        bench.process.send_signal(signal.SIGHUP)
        await bench.ends()
        await bench.shows(DARK)


async def test_it_follows_the_daemon_to_a_new_policy(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        await listen(simulation, await simulation.connect("kitchen"), "kitchen")
        await bench.shows(KITCHEN)
        await simulation.device("Reload")  # of the same policy, which must not disturb it
        panel = {"brightness": 1, "buttons": {"pin": 17, "press": "volume_up"}}
        await simulation.reload(HAT | {"panel": panel, "agents": {"kitchen": {"colour": "green"}}})
        await bench.shows(GREEN)
        await bench.button(0, 1)
        await simulation.until(lambda state: state["volume"] == 0.8)
        assert bench.log().count("panel_started") == 2
        simulation.daemon.kill()
        simulation.daemon.wait()
        await bench.flashes(ORANGE)
        simulation.write_policy(HAT)
        await simulation.start_daemon()
        await listen(simulation, await simulation.connect("kitchen"), "kitchen")
        await bench.shows(KITCHEN)


def test_check_knows_the_names_of_keys(tmp_path):
    (policy := tmp_path / "policy.yaml").write_text("panel:\n  keys: {key: KEY_VOLUMUP}")
    result = subprocess.run([sys.executable, "-m", "maxd", "check", policy], capture_output=True, text=True)
    assert ":2: panel.keys.key: there is no key KEY_VOLUMUP; did you mean" in result.stderr


async def test_off_clears_what_a_killed_panel_left(shared_device):
    async with shared_device.lend(HAT) as simulation:
        bench = await started(simulation)
        await simulation.device("SetMuted", True)
        await bench.shows(RED)
        bench.process.kill()
        await bench.start("--off").ends()
        await bench.shows(DARK)


async def test_the_real_libraries_report_each_missing_device_once(shared_device):
    async with shared_device.lend({"audio": NO_AUDIO}) as simulation:
        missing = simulation.folder / "missing"
        panel = {"apa102": {"device": str(missing)}, "gpio_chip": str(missing), "led": 25, "buttons": {"pin": 17}}
        simulation.write_policy({"panel": panel})
        command = sys.executable, "-m", "maxd", "panel", "--config", simulation.policy_file
        process = simulation.spawn("panel", *command)
        await until(lambda: simulation.log("panel").count("panel_fault") >= 3)
        await asyncio.sleep(1)
        assert process.poll() is None
        assert simulation.log("panel").count("panel_fault") == 3
        assert "dtparam=spi=on" in simulation.log("panel")


def test_with_nothing_to_drive_it_exits_at_once(tmp_path):
    (policy := tmp_path / "policy.yaml").write_text("board: respeaker-lite")
    command = sys.executable, "-m", "maxd", "panel", "--config", policy, "--bus", f"unix:path={tmp_path}/none"
    assert "no lights or buttons" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
