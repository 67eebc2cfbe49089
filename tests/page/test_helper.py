"""What the helper does as root, and what it refuses. It runs in this process, on an image."""

import json
import os
import socket
from unittest import mock

import pytest

from maxd import models
from maxd.alsa.cards import SoundCard
from maxd.errors import MaxdError
from maxd.guide import trial
from maxd.guide.present import Present
from maxd.install import command
from maxd.install.system import System
from maxd.page.helper.wire import Wire
from maxd.page.helper.work import Work
from tests.install.equipment import equip
from tests.install.test_agents import COMMAND, agents
from tests.page.test_server import write_certificate

POLICY = "# Ours.\nlanguage: en  # for now\nagents:\n  butler: {user: butler}  # the integrator's\n"
KEY = "sk-very-secret"
CHAT = {
    "agents": ["chat"],
    "settings": {"chat_url": "http://ann:hush@llm/v1?token=hush", "chat_model": "m"},
    "key": KEY,
}


class Helper:
    def __init__(self, image):
        self.image, self.train, self.lines = image, None, []

    def ask(self, request, **fields):
        ours, theirs = socket.socketpair()
        with ours, theirs, mock.patch.dict(os.environ):
            ours.sendall(json.dumps({"request": request, **fields}).encode() + b"\n")
            self.page_side = ours
            Work(System(self.image.root), "system", Wire(theirs), self.train).serve()
            theirs.close()
            self.lines += ours.makefile().readlines()
        last = json.loads(self.lines[-1])
        return last.get("result", last.get("error"))

    def change(self, **fields):
        return self.ask("change", **{"version": self.ask("describe")["version"], **fields})

    def undo(self):
        return self.ask("undo", version=self.ask("describe")["version"])

    def set_up(self):
        """Users are never taken away, lest a later one inherit their files."""
        kept = (
            "etc/passwd",
            "etc/group",
            "etc/shadow",
            "etc/gshadow",
            "run/",
            "etc/maxd/last_change",
            "etc/.pwd",
            "etc/maxd/mpd",
        )
        return {name: text for name, text in self.image.files().items() if text and not name.startswith(kept)}


@pytest.fixture
def helper(image, monkeypatch):
    """Whether agents can start is tested elsewhere."""
    monkeypatch.setattr("maxd.install.readiness.check", lambda *_: None)
    monkeypatch.setattr(trial, "failed_starts", mock.AsyncMock(return_value=[]))
    equip(image).policy.write_text(POLICY)
    for folder in ("srv/music", "home/pi/Music", "home/pi/.ssh"):
        (image.root / folder).mkdir(parents=True)
    (image.root / "srv/link").symlink_to("../root")
    return Helper(image)


def test_it_can_be_asked_for_nothing_but_what_it_offers(helper):
    (helper.image.root / "etc/maxd/sounds").mkdir()
    (helper.image.root / "etc/maxd/sounds/README.txt").write_text("Sounds go here.")
    before = helper.set_up()
    assert helper.ask("describe")["music_folders"] == ["/srv/music", "/home/pi/Music"]
    for fields, cause in [
        ({"command": ["sh"]}, "command: Extra inputs"),
        ({"state_folder": "/data"}, "state_folder: Extra inputs"),
        ({"agents": ["sh"]}, "cannot choose the agent sh"),
        ({"agents": ["shop"]}, "cannot choose the agent shop"),
        ({"wake_words": {"butler": ["alexa"]}}, "cannot choose the agent butler"),
        ({"agents": ["timer"], "allow": {"timer": {"own_wake_engine": True}}}, "cannot choose the permission"),
        ({"agents": ["timer"], "wake_words": {"timer": ["/etc/shadow"]}}, "not a file"),
        ({"agents": ["music"], "settings": {"music_folder": "/home/pi/.ssh"}}, "cannot choose the folder"),
        ({"agents": ["airplay"], "settings": {"name": "--on-start=sh"}}, "cannot begin with a hyphen"),
        ({"agents": ["airplay"], "settings": {"name": "a\nExecStartPre=+sh"}}, "not printable"),
        ({"agents": ["mpv"], "settings": {"radio": "file:///etc/shadow"}}, "has to begin with http"),
        ({"agents": ["mpv"], "settings": {"radio": "http://ann:open sesame@radio"}}, "have no space"),
        ({"audio": {"sounds.alert": "sounds/README.txt"}}, "cannot use sounds/README.txt"),
        ({"speech": {"voice": "a\nLD_PRELOAD=x"}}, "is no voice"),
        ({"output": "file:FILE=|sh"}, "cannot choose the speaker"),
        ({"board": "/tmp/board.yaml"}, "cannot choose the board"),
        ({"audio": {"sounds.alert": "/etc/shadow"}}, "cannot choose the sound"),
        ({"audio": {"enabled": False}}, "audio.enabled"),
        ({"audio": {"duck_db": 3}}, "audio.duck_db: should be less than or equal to 0"),
        ({"language": "klingon"}, "expected a language tag"),
    ]:
        assert cause in helper.change(**fields), fields
    for what in ("ssh", "shop"):
        assert f"cannot restart {what}" in helper.ask("restart", what=what)
    assert "does not match" in helper.ask("run")
    assert helper.set_up() == before


def test_a_card_that_is_plugged_in_is_offered_and_can_be_chosen(helper, monkeypatch):
    card = SoundCard(1, "Jabra", "Jabra Speak", "USB-Audio", {})
    monkeypatch.setattr(Present, "cards", lambda _, direction: [card] if direction == "output" else [])
    assert helper.ask("describe")["cards"] == {"input": {}, "output": {"Jabra": "Jabra Speak"}}
    helper.change(output="Jabra")
    assert helper.ask("describe")["output"] == "Jabra"


def test_a_change_keeps_comments_and_touches_nothing_else(helper):
    helper.change(language="en-GB", audio={"levels.music": 0.5, "chime": False})
    added = "audio:\n  levels:\n    music: 0.5\n  chime: false\n"
    assert helper.image.policy.read_text() == POLICY.replace("en ", "en-GB ") + added


@pytest.mark.parametrize(
    "fields",
    [
        {"agents": ["chat", "music", "timer"], "wake_words": {"timer": ["hey_jarvis"]}},
        {"agents": []},
        {"agents": ["chat", "music", "mpd"]},
        {"settings": {"music_folder": "/home/pi/Music", "chat_url": "http://other"}, "key": "another"},
        {"speech": {"stt": "tcp://a:1", "tts": "tcp://a:2"}, "language": "de"},
        {"allow": {"chat": {"volume": True}}, "requests": {"chat": "always"}, "levels": True},
    ],
)
def test_undoing_brings_every_file_back(helper, fields):
    helper.change(**CHAT | {"agents": ["chat", "music"], "speech": {"tts": "tcp://b:2"}})
    (helper.image.root / COMMAND.format("chat")).with_name("mine.conf").write_text("[Service]\nNice=1\n")
    (helper.image.root / "etc/systemd/system/mpd.service").write_text("[Install]\nWantedBy=multi-user.target\n")
    System(helper.image.root).enable("mpd.service")
    before = helper.set_up()
    assert helper.change(**fields)["findings"] == []
    assert helper.set_up() != before
    assert helper.undo()["findings"] == []
    assert helper.set_up() == before
    assert helper.undo() == "there is no change to undo"


def test_an_edit_made_meanwhile_is_neither_overwritten_nor_undone(helper):
    helper.change(language="de")
    version = helper.ask("describe")["version"]
    helper.image.policy.write_text(edited := POLICY.replace("en ", "fr "))
    for request, fields in {"change": {"language": "en"}, "undo": {}}.items():
        assert "changed elsewhere" in helper.ask(request, version=version, **fields)
    assert (helper.undo(), helper.image.policy.read_text()) == ("there is no change to undo", edited)


def test_an_undo_that_fails_half_way_can_be_tried_again(helper, monkeypatch):
    before = helper.set_up()
    helper.change(agents=["timer"])
    with monkeypatch.context() as patch:
        patch.setattr(System, "stop", mock.Mock(side_effect=MaxdError("systemctl failed")))
        assert helper.undo() == "systemctl failed"
    helper.undo()
    assert helper.set_up() == before


def test_undo_does_not_give_back_a_network_that_was_taken_away_since(helper):
    helper.change(**CHAT, requests={"chat": "ask"})
    helper.change(audio={"chime": False})
    helper.image.maxd("agent add", "chat", "--no-network")
    assert helper.undo() == "there is no change to undo"


def test_a_key_that_was_left_behind_goes_to_no_other_server(helper):
    other = {"chat_url": "http://other", "chat_model": "httpie"}
    helper.change(**CHAT)
    helper.change(agents=[])
    flags = "--chat-url", other["chat_url"], "--chat-model", other["chat_model"]
    assert "stored key is for" in helper.image.maxd("agent add", "chat", *flags, fails=True)
    helper.change(agents=["chat"], settings=other)
    assert KEY not in (helper.image.root / "etc/maxd/chat.env").read_text()
    assert other.items() <= helper.ask("describe")["settings"].items()


def test_a_player_that_keeps_its_folder_can_still_read_it(helper):
    helper.change(agents=["mpd"], settings={"music_folder": "/home/pi/Music"})
    helper.change(settings={"music_folder": ""})
    assert "BindReadOnlyPaths=/home/pi/Music" in (helper.image.root / COMMAND.format("mpd")).read_text()


def test_no_secret_comes_back(helper):
    assert "one word of ASCII" in helper.change(**CHAT | {"key": f"{KEY} '"})
    helper.change(**CHAT)
    offer = helper.ask("describe")
    assert (offer["settings"]["chat_url"], offer["agents"]["chat"]["has_key"]) == ("http://…@llm/v1?…", True)
    assert "type the whole of it" in helper.change(settings={"chat_url": offer["settings"]["chat_url"] + "x"})
    assert "stored key is for" in helper.change(settings={"chat_url": "http://thief"})
    assert not [line for line in helper.lines if KEY in line or "hush" in line]
    assert CHAT["settings"]["chat_url"] in command.words_in((helper.image.root / COMMAND.format("chat")).read_text())
    assert (helper.image.root / "etc/maxd/last_change.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("meanwhile", ["nothing", "cancel", "edit"])
def test_training_reports_its_progress_and_can_be_given_up(helper, meanwhile):
    def train(phrase, track, warn):
        if meanwhile == "cancel":
            helper.page_side.shutdown(socket.SHUT_WR)
        if meanwhile == "edit":
            helper.image.policy.write_text(POLICY + "# New.\n")
        list(track("ab", description="Saying", total=2))
        warn("it is short")
        models.phrase_file(phrase).write_bytes((models.OWN_WORDS / "stop.phrase").read_bytes())
        return models.phrase_file(phrase)

    helper.train = train
    outcome = helper.change(agents=["timer"], wake_words={"timer": ["Hey Kitchen"]})
    if meanwhile == "nothing":
        progress = {"stage": "training", "phrase": "Hey Kitchen", "step": "Saying", "done": 0, "total": 2}
        assert progress in map(json.loads, helper.lines)
        assert [finding["text"] for finding in outcome["findings"]] == ["it is short"]
        assert [word.model for word in agents(helper.image)["timer"].wake_words] == ["hey_kitchen"]
    else:
        assert {"cancel": "cancelled", "edit": "edited meanwhile"}[meanwhile] in outcome
        assert list(agents(helper.image)) == ["butler"]


def test_the_page_listens_beyond_the_device_only_once_it_is_turned_on(image):
    def listens_on():
        units = [image.root / "usr/local/lib/systemd/system/maxd-page.socket"]
        units += (image.root / "etc/systemd/system").glob("maxd-page.socket.d/*")
        is_enabled = (image.root / "etc/systemd/system/sockets.target.wants/maxd-page.socket").is_symlink()
        return is_enabled, "".join(unit.read_text() for unit in units).rpartition("ListenStream=")[2].split()[0]

    assert listens_on() == (False, "127.0.0.1:8480")
    assert image.maxd("page link").startswith("http://127.0.0.1:8480/#pair=")
    assert "not encrypted" in image.maxd("page on")
    assert listens_on() == (True, "8480")
    (image.root / "etc/systemd/system/sockets.target.wants/maxd-page.socket").unlink()
    assert "disabled by hand" in image.maxd("page link", fails=True)
    secure = ["--port", 443, "--name", "Speaker.example.org", "--certificate", "/etc/certificate", "--key", "/etc/key"]
    assert "No such file" in image.maxd("page on", *secure, fails=True)
    write_certificate(image.root / "etc", "10.0.0.1")
    assert "not a certificate and its key" in image.maxd("page on", *secure[:-1], "/etc/certificate", fails=True)
    assert "not a host's name" in image.maxd("page on", "--name", 'a"\nUser=root', fails=True)
    assert "not encrypted" not in image.maxd("page on", *secure)
    assert image.maxd("page link").startswith("https://speaker.example.org/#pair=")
    image.maxd("page off")
    assert listens_on() == (False, "127.0.0.1:8480")
    image.maxd("init", "--yes", "--agents", "none", "--no-fetch-speech", "--page")
    assert listens_on() == (True, "8480")
