import json
import os

import pytest

from maxd.testing import simulate


@pytest.fixture
def doctor(maxd):
    async def run(policy_file, env, *options):
        status, output = await maxd("doctor", "--json", "--config", policy_file, *options, env=env)
        findings = [json.loads(line) for line in output.splitlines()]
        assert status == any(finding["verdict"] == "fault" for finding in findings)
        assert all(finding["fix"] for finding in findings if finding["verdict"] in ("fault", "warning"))
        return {(finding["verdict"], finding["area"]): finding["text"] for finding in findings}

    return run


def faults(findings):
    return {area for verdict, area in findings if verdict == "fault"}


async def test_a_sound_device_has_no_fault_and_its_music_goes_on(doctor):
    async with simulate({"agents": {"radio": {}}}) as device:
        device.room.echo = 0.5
        radio = await device.connect("radio")
        await radio.agent("RequestActivity", "content", "restricted", {})
        files = set(device.folder.iterdir())
        findings = await doctor(device.policy_file, device.env)
        assert not faults(findings)
        assert {("ok", "loop"), ("ok", "echo"), ("ok", "levels"), ("ok", "agents")} <= set(findings)
        await device.until(lambda state: [each["focus"] for each in state["activities"]] == ["foreground"])
        assert set(device.folder.iterdir()) == files


async def test_a_microphone_that_does_not_hear_the_speaker(doctor):
    async with simulate({}) as device:
        assert faults(await doctor(device.policy_file, device.env)) == {"loop"}


async def test_a_dead_channel_and_a_ringing_alarm_that_is_left_alone(doctor):
    async with simulate({"agents": {"clock": {}}}) as device:
        device.room.hiss = 0
        await (await device.connect("clock")).agent("RequestActivity", "alerts", "restricted", {})
        findings = await doctor(device.policy_file, device.env)
        assert findings["fault", "levels"] == "channel 0 (in use) is dead"
        assert findings["skipped", "loop"] == "the device is in use"


async def test_it_does_not_listen_while_muted(doctor):
    async with simulate({}) as device:
        await device.device("SetMuted", True)
        assert "muted" in (await doctor(device.policy_file, device.env))["warning", "levels"]
        assert (await device.state())["muted"]


async def test_with_no_bus_or_daemon_it_still_tests_the_cards(doctor, pipewire, tmp_path):
    (tmp_path / "policy.yaml").write_text("agents: {a: {wake_words: alexa}}")
    env = os.environ | pipewire.env | {"MAXD_BUS": f"unix:path={tmp_path}/none", "MAXD_MODELS": str(tmp_path)}
    pipewire.loop_back()
    findings = await doctor(tmp_path / "policy.yaml", env)
    assert faults(findings) == {"bus", "models"}
    assert ("ok", "loop") in findings


async def test_a_missing_card_and_a_bad_policy_are_named(doctor):
    async with simulate({"audio": {"input": "room:/nowhere"}}) as device:
        device.policy_file.write_text("agnts:")
        findings = await doctor(device.policy_file, device.env)
        assert "did you mean agents" in findings["fault", "policy"]
        assert "cannot reach" in findings["fault", "microphone"]
