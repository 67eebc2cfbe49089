"""Agents that are chosen by name, and agents that `maxd agent add` refuses because they could not start."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxd.install import command, debian
from maxd.install.recipes import recipes
from maxd.install.system import System
from tests.install.equipment import add_extras, add_program, add_speech, equip
from tests.install.test_agents import COMMAND, WANTED, agents
from tests.install.test_init import words_of

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(autouse=True)
def short_policy(image):
    image.policy.write_text("")


@pytest.fixture
def unrehearsed(monkeypatch):
    monkeypatch.setattr("maxd.install.readiness.check", lambda *_: None)


def add(image, line, **options):
    return image.maxd("agent add", *shlex.split(line), **options)


@pytest.mark.slow
def test_every_recipe_could_start_with_all_its_settings(image):
    offered = [id for id, recipe in recipes().items() if recipe.offered]
    music = equip(image).root / "home/pi/My Music"
    music.mkdir(parents=True)
    shutil.copy(DOCS.parent / "maxd/demo/clips/alexa.flac", music)
    flags = "--name 'Küche 100%' --music-folder '/home/pi/My Music' --radio http://radio.example/s"
    flags += f" --chat-url http://127.0.0.1:1 --chat-model m --agents {','.join(offered)}"
    image.maxd("init", "--yes", *shlex.split(flags))
    assert list(agents(image)) == [*offered, "host"]
    assert words_of(image, "airplay")[-5:-2] == ["shairport-sync", "--name", "Küche 100%"]
    assert words_of(image, "mpv")[:2] == ["--open", "http://radio.example/s"]
    files = image.files()
    assert files["etc/maxd/mpd.conf"].startswith(b'music_directory "/home/pi/My Music"\n')
    for id in ("mpd", "music"):
        assert command.readable_in(files[COMMAND.format(id)].decode()) == [Path("/home/pi/My Music")]
    assert b"SupplementaryGroups=audio" in files[COMMAND.format("bluetooth").replace("command", "groups")]
    assert "etc/alsa/conf.d/98-maxd-programs.conf" in files
    image.maxd("agent remove", "programs")
    assert "etc/alsa/conf.d/98-maxd-programs.conf" not in image.files()


def test_a_player_replaces_its_packages_service_and_keeps_the_users_file(image, unrehearsed):
    unit = equip(image).root / "usr/lib/systemd/system/mpd.service"
    unit.parent.mkdir(parents=True, exist_ok=True)
    unit.write_text("[Service]\nExecStart=/usr/bin/mpd\n[Install]\nWantedBy=multi-user.target\n")
    System(image.root).enable("mpd.service")
    (config := image.root / "etc/maxd/mpd.conf").write_bytes(
        mine := b'#music_directory "a"\r\nmusic_directory  "/b" # \xe9\r\n'
    )
    config.chmod(0o640)
    assert "mpc play" in add(image, "mpd")
    assert not System(image.root).is_enabled("mpd.service") and WANTED.format("mpd") in image.files()
    assert config.read_bytes() == mine
    (image.root / 'srv/12" singles').mkdir(parents=True)
    add(image, """mpd --music-folder '/srv/12" singles'""")
    assert (config.read_bytes(), config.stat().st_mode & 0o777) == (mine.replace(b"/b", rb"/srv/12\" singles"), 0o640)
    assert "--radio is no setting of mpd" in add(image, "mpd --radio http://a.example", fails=True)


def test_packages_are_installed_only_on_a_yes(image, unrehearsed, monkeypatch, tmp_path):
    apt = tmp_path / "apt-get"
    apt.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/log\n! test -e {tmp_path}/offline\n')
    apt.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    add_program(image, "mpv")
    before = image.files()
    assert "in the image, run apt install mpv-mpris" in add(image, "mpv --install-packages", fails=True)
    monkeypatch.setattr(debian, "can_install", lambda system: True)
    assert "apt install mpv-mpris" in add(image, "mpv", fails=True)
    assert not (tmp_path / "log").exists()
    (tmp_path / "offline").touch()
    assert "apt-get failed" in add(image, "mpv --install-packages", fails=True)
    assert image.files() == before
    (tmp_path / "offline").unlink()
    add(image, "mpv --install-packages")
    assert re.fullmatch(
        "install .*--no-install-recommends.*confold mpv-mpris", (tmp_path / "log").read_text().splitlines()[-1]
    )


@pytest.mark.parametrize("page", ["chat.md", "open-floor.md"])
def test_a_bridge_needs_each_step_of_its_manual_and_no_other(image, page):
    text = (DOCS / page).read_text()
    [line], before = re.findall(r"sudo maxd agent add (.+)", text), image.files()
    assert "maxd install --speech" in add(image, line, fails=True) and image.files() == before
    assert "sudo ~/maxd/bin/maxd install --speech" in text
    add_speech(image)
    assert "runs as" in add(image, line)


def test_an_agent_whose_extra_is_missing_is_refused_with_its_name(image):
    assert "pip install '.[homeassistant]'" in add(image, "homeassistant", fails=True)
    add_extras(image)
    assert "runs as" in add(image, "homeassistant")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("timer -- maxd-timer --snoose 5", "No such option"),
        ("eggs -- maxd-timer", "add --id eggs"),
        ("chat -- maxd-chat http://me:secret@a.lan --model m", "password in the URL"),
        ("music -- maxd-music --music /srv/none", "'/srv/none' does not exist"),
        ("radio -- maxd-player --id radio -- vlc", "there is no program vlc"),
        ("own -- python /opt/needs.py", "needs the library no_such_library"),
        ("own -- python /opt/broken.py", "line 1"),
        ("own -- python -m no_such_agent", "no_such_agent"),
        ("own -- /opt/script", "names node"),
    ],
)
def test_an_agent_that_could_not_start_is_refused(image, line, cause):
    equip(image)
    add_program(image, "env")
    for name, text in {
        "needs.py": "import json, no_such_library.part",
        "broken.py": "def",
        "script": "#!/usr/bin/env node",
    }.items():
        add_program(image, f"/opt/{name}", text)
    before = image.files()
    said = add(image, line, fails=True)
    assert "cannot start" in said and cause in said and image.files() == before


def test_an_agent_of_ones_own_is_read_and_never_run(image, tmp_path):
    optional = "try:\n    import optional\nexcept ImportError:\n    pass\n"
    code = f"import helper, maxd.sdk\nopen({str(tmp_path / 'ran')!r}, 'w')\n{optional}"
    add_program(image, "/opt/own/agent.py", code)
    add_program(image, "/opt/own/helper.py")
    add(image, "own -- python /opt/own/agent.py")
    assert not (tmp_path / "ran").exists()


def test_the_check_reads_what_the_agent_may_and_not_what_only_root_may(image):
    for name in ("/opt/own/agent.py", "/home/pi/bot/agent.py"):
        add_program(image, name, "import no_such_library")
    for closed in ("opt/own", "home/pi"):
        (image.root / closed).chmod(0o750)
    mounts = Path("/proc/self/mounts").read_text()
    assert "Permission denied: '/opt/own/agent.py'" in add(image, "own -- python /opt/own/agent.py", fails=True)
    assert "no_such_library" in add(image, "own --read /home/pi/bot -- python /home/pi/bot/agent.py", fails=True)
    assert Path("/proc/self/mounts").read_text() == mounts


def test_a_path_or_an_argument_that_systemd_would_misread_is_refused_whole(image):
    names = 'a"b', "a:b", "a'b", "a\\b", "a\nb", "caf\udce9"
    for name in (*names, "Zoë 100% $HOME; x"):
        (image.root / "home/pi" / name).mkdir(parents=True)
    before = image.files()
    for name in names:
        said = image.maxd("agent add", "butler", "--read", f"/home/pi/{name}", "--", "butler", fails=True)
        assert "let it read /home/pi\n" in said or "caf\\xe9 is not UTF-8" in said
    for arguments in (["--", "butler", "caf\udce9"], ["--", "butler", "\uffff"], ["--wake-word=hey \udce9", "butler"]):
        image.maxd("agent add", "butler", *arguments, fails=True)
    assert image.files() == before
    image.maxd("agent add", "butler", "--read", "/home/pi/Zoë 100% $HOME; x", "--", "butler")
    unit = image.root / "probe.service"
    unit.write_text(
        (image.root / COMMAND.format("butler")).read_text().replace("/usr/local/lib/maxd/bin/butler", "/bin/true")
    )
    debug = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    read = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], env=debug, capture_output=True, text=True)
    assert "BindReadOnlyPaths: /home/pi/Zoë 100% $HOME; x:/home/pi/Zoë 100% $HOME; x:" in read.stdout + read.stderr


@settings(max_examples=100)
@given(st.lists(st.text(), min_size=1, max_size=4))
def test_a_command_is_read_back_as_it_was_written(words):
    assert command.words_in(command.drop_in(words, [], on_demand=False)) == words
