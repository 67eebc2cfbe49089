"""What the check that an agent can start is run with. script/test-systemd runs it under a real systemd."""

import os
import shutil
from pathlib import Path

import pytest

from maxd.install import unprivileged
from maxd.install.system import System

pytestmark = pytest.mark.skipif(os.geteuid() or not shutil.which("systemd-sysusers"), reason="needs root and systemd")


def output(system, user, script, readable=()):
    return unprivileged.run(system, user, ["/bin/sh"], readable=readable, given=script, seconds=60).stdout


@pytest.mark.parametrize(("user", "id"), [("daemon", 1), ("maxd-not-yet", 65534)])
def test_without_systemd_it_has_only_the_users_own_rights(user, id):
    system = System(Path("/"))
    system.is_running = False
    said = output(system, user, "id -u; id -G; grep CapPrm /proc/self/status")
    assert said.split() == [str(id), str(id), "CapPrm:", "0" * 16]


def test_of_a_closed_folder_it_sees_only_what_it_is_given(tmp_path):
    (home := tmp_path / "image/home/pi").mkdir(parents=True)
    home.chmod(0o700)
    for file in (home / "given", home / "private", tmp_path / "beside"):
        file.write_text(f"{file.name}\n")
    script = f"id -u; cat {home}/given {home}/private {tmp_path}/beside"
    assert output(System(tmp_path / "image"), "daemon", script, [Path("/home/pi/given")]) == "65534\ngiven\n"
    assert sorted(file.name for file in home.iterdir()) == ["given", "private"]


@pytest.mark.parametrize(("user", "setting"), [("daemon", "User=daemon"), ("maxd-not-yet", "DynamicUser=yes")])
def test_a_running_systemd_is_asked_for_the_agents_sandbox(tmp_path, monkeypatch, user, setting):
    (tmp_path / "systemd-run").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "systemd-run").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    system = System(Path("/"))
    system.is_running = True
    words = output(system, user, "a secret", [Path("/home/pi/My Music")]).splitlines()
    asked = {word.removeprefix("--property=") for word in words}
    assert {each for each in asked if "User=" in each} == {setting}
    assert {"ProtectSystem=strict", "ProtectHome=tmpfs", "CapabilityBoundingSet=", "PrivateNetwork=yes"} <= asked
    assert 'BindReadOnlyPaths="/home/pi/My Music"' in asked
    assert not [word for word in words if "%" in word or "secret" in word or "Restart=" in word]
