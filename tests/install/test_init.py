"""`maxd init`, with flags and at a terminal."""

import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from maxd import models
from maxd.cli import phrases
from maxd.cli.init import init
from maxd.cli.repeating import flags_for
from maxd.guide import pairing
from maxd.guide.choices import Choices
from maxd.install import command, daemon
from maxd.install.recipes import recipes
from maxd.install.system import System
from maxd.policy.document import Document
from maxd.policy.schema import Policy
from maxd.testing import simulate
from tests.cards.rig import Cards, hdmi, jack, respeaker_v2, usb
from tests.install.equipment import add_program, equip
from tests.install.terminal import at_terminal
from tests.install.test_agents import COMMAND, agents
from tests.pipewire import CARD
from tests.speech_server import STOP, chunk, server
from tests.support import PATIENT, pcm, strength, tone

KEY = 'sk-$ecret"\\#1'
CHAT = "--chat-url http://127.0.0.1:8080 --chat-model small"


@pytest.fixture(autouse=True)
def equipped(image, monkeypatch):
    """Whether agents can start is tested elsewhere, and the shipped policy takes long to read so many times."""
    monkeypatch.setattr("maxd.install.readiness.check", lambda *_: None)
    equip(image).policy.write_text("")


@pytest.fixture
def calls(monkeypatch):
    """What a running systemd would be told."""
    told = []
    monkeypatch.setattr(System, "systemctl", lambda _, *words: told.append(" ".join(words)))
    return told


def run(image, line="", **options):
    return image.maxd("init", "--yes", *shlex.split(line), **options)


def words_of(image, id):
    return command.words_in((image.root / COMMAND.format(id)).read_text())[1:]


def wake_words(image):
    return {id: [word.model for word in agent.wake_words] for id, agent in agents(image).items()}


def stamps(image):
    files = (image.root / name for name in image.files())
    return {file: (file.lstat().st_ino, file.lstat().st_mtime_ns) for file in files}


def test_the_defaults_are_a_speaker_and_a_second_run_touches_nothing(image, calls):
    run(image)
    assert wake_words(image) == {"timer": ["hey_jarvis"], "music": ["alexa"], "host": ["hey_mycroft"]}
    assert {agent.requests for agent in agents(image).values()} == {"always"}
    assert agents(image)["host"].allow == ("host",)
    assert "mixer: auto" in (image.root / "etc/maxd/policy.yaml").read_text()
    before = stamps(image)
    calls.clear()
    for line in ("", "--board none --language EN --agents music,timer --wake-word 'timer=Hey Jarvis' --levels"):
        assert "stays as it is" in run(image, line)
    assert (stamps(image), calls) == (before, [])


def test_the_daemon_takes_up_every_agent_at_once_and_only_changed_ones_restart(image, calls):
    run(image, "--agents homeassistant,timer,mpv,airplay")
    units = " ".join(f"maxd-agent@{id}.service" for id in ("homeassistant", "timer", "mpv", "airplay", "host"))
    assert [call for call in calls if "maxd" in call] == ["reload-or-restart maxd.service", f"restart {units}"]
    calls.clear()
    run(image, "--radio http://radio.example/a --wake-word timer=alexa")
    assert [call for call in calls if "maxd-agent" in call] == ["restart maxd-agent@mpv.service"]


def test_without_a_terminal_it_names_the_missing_flags(image):
    before = image.files()
    said = image.maxd("init", "--language", "en", "--agents", "chat", "--wake-word", "chat=none", fails=True)
    assert "--board, --chat-url, --chat-model, --wake-word host=PHRASE, --requests chat=TRUST; or give --yes" in said
    assert run(image, "--agents chat", fails=True).endswith("give --chat-url, --chat-model\n")
    assert image.files() == before
    image.maxd(
        "init", "--board=none", "--language=en", "--agents=timer", "--wake-word=timer=alexa", "--wake-word=host=none"
    )
    assert wake_words(image) == {"timer": ["alexa"], "host": []}


def test_only_a_yes_gives_requests_to_an_agent_with_the_network(image):
    run(image, "--agents homeassistant,mpv,programs --requests mpv=always")
    run(image)
    requests = {id: agent.requests for id, agent in agents(image).items()}
    assert requests == {"homeassistant": "remember", "mpv": "always", "programs": "always", "host": "always"}
    assert b"PrivateNetwork=yes" in image.files()[COMMAND.format("programs").replace("command", "network")]


def test_the_integrators_own_settings_stay(image):
    image.maxd("agent add", "butler", "--", "butler")
    image.maxd(
        "agent add", "chat", "--on-demand", "--", "maxd-chat", "--prompt", 'Be "5%"', "http://a.lan", "--model=a"
    )
    image.policy.write_text(
        "# mine\naudio: {chime: false}\nagents:\n  butler: {user: maxd-butler, wake_words: hey_rhasspy}\n"
        "  chat:  # the model\n    user: maxd-chat\n    requests: ask\n    colour: blue\n    wake_words:\n"
        "    - alexa  # for guests\n    - {model: hey_jarvis, threshold: 0.7}\n"
    )
    run(image, "--agents chat,music --chat-model b --wake-word chat=hey_jarvis --wake-word music=alexa --input Array")
    policy = Document(image.policy).parse(Policy)
    chat = policy.agents["chat"]
    assert (policy.audio.chime, policy.audio.input, chat.requests) == (False, "Array", "ask") and chat.colour
    assert [(word.model, word.threshold) for word in chat.wake_words] == [("hey_jarvis", 0.7)]
    assert re.findall("#.*", image.policy.read_text()) == ["# mine", "# the model", "# for guests"]
    assert words_of(image, "chat") == ["--prompt", 'Be "5%"', "http://a.lan", "--model", "b"]
    assert b"Restart=on-failure" in image.files()[COMMAND.format("chat")]
    run(image, "--agents -chat,+timer")
    assert list(agents(image)) == ["butler", "music", "host", "timer"]


def test_two_agents_swap_their_words_and_a_typed_phrase_is_trained(image, monkeypatch):
    def train(phrase, _):
        return Path(shutil.copy(models.OWN_WORDS / "stop.phrase", models.phrase_file(phrase)))

    monkeypatch.setattr(phrases, "train_phrase", train)
    run(image)
    said = run(image, "--wake-word timer=alexa --wake-word music=hey_jarvis --wake-word 'host=Hey, Pantry'")
    assert 'Train the phrase "Hey, Pantry"' in said
    assert wake_words(image) == {"timer": ["alexa"], "music": ["hey_jarvis"], "host": ["hey_pantry"]}
    assert "usr/local/share/maxd/models/hey_pantry.phrase" in image.files()


def test_what_is_refused_changes_nothing(image):
    (image.root / "usr/bin/mpd").unlink()
    (image.root / "usr/bin/spotifyd").unlink()
    before = image.files()
    for line, cause in [
        ("--board respeaker-lit", "respeaker-lite"),
        ("--board respeaker-2mic-v2", "boot partition"),
        ("--language xx", "expected a language tag"),
        ("--language de --agents timer", "--stt tcp://HOST:10300"),
        ("--stt server", "expected tcp://HOST:PORT"),
        ("--agents timers", "the names are"),
        ("--agents mpd", "apt install mpd"),
        ("--agents spotify", "not in Debian"),
        ("--wake-word chat=alexa", "the agents are: timer, music, host"),
        ("--wake-word timer", "AGENT=PHRASE"),
        ("--wake-word timer=hey_jervis", "did you mean"),
        ("--wake-word 'timer=hey you' --wake-word 'music=Hey You'", "already belongs to timer"),
        ("--requests timer=yes", "is not one of"),
        ("--radio http://radio.example", "none of the chosen agents"),
        ("--agents mpv --radio radio.example", "http://"),
        ("--music-folder /srv/none", "there is no folder"),
        ("--agents airplay --name 'caf\udce9'", "caf\\xe9 is not UTF-8"),
        ("--input 'caf\udce9'", "is not UTF-8"),
        ("--state-folder /etc/state", "cannot be the state folder"),
    ]:
        assert cause in run(image, line, fails=True), line
    assert image.files() == before


def test_a_phrase_that_cannot_be_trained_and_a_policy_in_utf16_are_refused_at_once(image, monkeypatch):
    monkeypatch.setattr("maxd.common.extras.IS_PACKAGED", True)
    monkeypatch.setattr("maxd.common.extras.PACKAGED_TRAINING", image.root / "none")
    said = run(image, "--wake-word 'timer=hey pantry'", fails=True)
    assert "maxd-training" in said and "This will change" not in said
    image.policy.write_text("language: en\n", "utf-16")
    assert "save it as UTF-8" in run(image, fails=True)


def test_ctrl_c_in_training_changes_nothing_and_in_writing_waits(image, monkeypatch):
    def interrupt(*_, **__):
        os.kill(os.getpid(), signal.SIGINT)

    before, handler = image.files(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        monkeypatch.setattr(phrases, "train_phrase", interrupt)
        monkeypatch.setattr(System, "systemctl", interrupt)
        assert "Aborted" in run(image, "--wake-word 'timer=hey pantry'", fails=True)
        assert image.files() == before
        assert "Done" in run(image)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)


def test_a_language_without_speech_has_two_ways_forward(image):
    run(image)
    assert "needed for timer, music" in run(image, "--language de", fails=True)
    run(image, "--language de_AT --stt tcp://a.lan:10300 --tts tcp://a.lan:10200")
    assert Document(image.policy).parse(Policy).language == "de-AT"
    assert b"STT=tcp://a.lan:10300" in image.files()["etc/maxd/speech_servers.env"]
    run(image, "--stt default --tts default --agents homeassistant")
    assert list(agents(image)) == ["homeassistant"]


def test_speech_that_is_missing_is_fetched_whole_or_not_at_all(image, monkeypatch):
    def fetch(system):
        (folder / "part").mkdir(parents=True)
        return outcomes.pop()

    shutil.rmtree(folder := image.root / "usr/local/share/maxd/speech")
    outcomes = [True, False]
    monkeypatch.setattr(daemon, "get_speech", fetch)
    assert "install --speech" in run(image, "--agents timer --no-fetch-speech", fails=True)
    assert "could not be fetched" in run(image, fails=True)
    assert not folder.exists() and not agents(image)
    run(image)
    assert "timer" in agents(image) and not outcomes


def test_a_key_is_roots_alone_and_never_goes_to_another_server(image):
    secrets = image.root / "etc/maxd/chat.env"
    secrets.write_text("# mine\nTZ=UTC\n")
    assert KEY not in run(image, f"--agents chat {CHAT} --chat-key-file -", typed=f"\ufeff{KEY}\r\n")
    forms = KEY.encode(), KEY.replace("\\", "\\\\").encode()
    holders = [name for name, data in image.files().items() if any(form in os.fsencode(data) for form in forms)]
    assert holders == ["etc/maxd/chat.env"]
    assert (secrets.read_text(), secrets.stat().st_mode & 0o777) == (f"# mine\nTZ=UTC\nMAXD_CHAT_KEY='{KEY}'\n", 0o600)
    assert "stays as it is" in run(image, "--chat-key-file -", typed=KEY)
    assert "the stored key is for" in run(image, "--chat-url https://other.example", fails=True)
    run(image, "--chat-url https://other.example --chat-key-file /dev/null")
    assert secrets.read_text() == "# mine\nTZ=UTC\n"


def test_a_board_replaces_the_cards_and_pairing_is_shown(image):
    run(image, "--agents homeassistant --input A --output B --no-levels")
    assert not (image.root / pairing.FILE.relative_to("/")).exists()
    (file := image.root / pairing.FILE.relative_to("/")).parent.mkdir(parents=True)
    file.write_text(json.dumps({"key": "c2VjcmV0=", "port": 6054}))
    said = run(image, "--board respeaker-lite --state-folder /data/maxd")
    assert "Encryption key: c2VjcmV0=" in said and "Port: 6054" in said
    policy = Document(image.policy).parse(Policy)
    assert (policy.board, policy.audio.model_fields_set, policy.audio.mixer) == ("respeaker-lite", {"mixer"}, "keep")
    assert System(image.root).state_folder == Path("/data/maxd")


@pytest.mark.parametrize("plant", [lambda file, other: file.symlink_to(other), lambda file, _: os.mkfifo(file)])
def test_pairing_reads_only_a_plain_file_of_the_agents(tmp_path, plant):
    system = System(tmp_path)
    (other := tmp_path / "other.json").write_text(json.dumps({"key": "another's", "port": 1}))
    (file := system / pairing.FILE).parent.mkdir(parents=True)
    plant(file, other)
    assert pairing.pairing(system) is None


def test_it_says_that_it_turns_off_a_players_own_service(image):
    system = System(image.root)
    system.write(Path("/usr/lib/systemd/system/mpd.service"), "[Install]\nWantedBy=multi-user.target\n")
    system.enable("mpd.service")
    said = run(image, "--agents mpd")
    assert "Turn off mpd.service" in said and "mpd.socket" not in said


def test_the_manual_has_every_flag_and_name():
    page = (Path(__file__).parents[2] / "docs/init.md").read_text()
    flags = [flag for option in init.params for flag in (*option.opts, *option.secondary_opts)]
    names = [f"`{id}`" for id, recipe in recipes().items() if recipe.offered]
    assert {word for word in flags + names if word not in page} == {"--sound-test", "--speak"}


async def test_at_a_terminal_a_wrong_answer_is_asked_again_and_a_key_is_not_shown(image):
    async with at_terminal("init", "--root", image.root) as terminal:
        for question, typed in [
            ("Board, or none [none]: ", "99"),
            ("the numbers go from", ""),
            ("Language [en]: ", "Deutsch"),
            ("expected a language tag", "de"),
            ("The recogniser", "a.lan:10300"),
            ("The synthesiser", "tcp://a.lan:10200"),
            ("[timer, music]: ", "2, Chat"),
            ("for Ollama: ", "localhost"),
            ("begin with http", "http://a.lan:11434"),
            ("name on that server: ", "small"),
            ("which is not shown", KEY),
            ("of timer [hey_jarvis]: ", "hey_jervis"),
            ("did you mean", "Alexa or hey jarvis"),
            ("of chat [hey_rhasspy]: ", "alexa"),
            ("already belongs to timer", "none"),
            ("of host [hey_mycroft]: ", "99"),
            ("the numbers go from", "3"),
            ("[y/N]: ", "y"),
            ("Go ahead? [Y/n]: ", ""),
        ]:
            await terminal.answer(question, typed)
        assert await terminal.status() == 0 and KEY not in terminal.screen
    assert wake_words(image) == {"timer": ["alexa", "hey_jarvis"], "chat": [], "host": ["hey_mycroft"]}
    assert agents(image)["chat"].requests == "always" and KEY.encode() in image.files()["etc/maxd/chat.env"]

    before = stamps(image)
    async with at_terminal("init", "--root", image.root) as terminal:
        offers = "none", "de", "tcp://a.lan:10300", "tcp://a.lan:10200", "timer, chat", "http://a.lan:11434", "small"
        words = "alexa or hey_jarvis", "none", "hey_mycroft"
        for question in [
            *(f"[{offer}]: " for offer in offers),
            "Enter keeps it",
            *(f"[{w}]: " for w in words),
            "[Y/n]",
        ]:
            await terminal.answer(question)
        assert await terminal.status() == 0 and "stays as it is" in terminal.screen
    assert stamps(image) == before


def asked(image, monkeypatch, answers, *flags, **options):
    """Each answer is a line, and they are all typed ahead."""
    monkeypatch.setattr("maxd.cli.asking.has_terminal", lambda: True)
    return image.maxd("init", "--board=none", "--language=en", *flags, typed="\n".join([*answers, ""]), **options)


FIRST_ROUND = ["chat, mpd", "none", "http://a.lan", "it's small", KEY, "alexa or hey jarvis", "none", "y"]


@pytest.mark.parametrize(("url", "keeps_key"), [("", True), ("http://b.lan", False)])
def test_after_a_late_refusal_enter_keeps_every_other_answer(image, monkeypatch, url, keeps_key):
    (image.root / "usr/bin/mpd").unlink()
    said = asked(image, monkeypatch, [*FIRST_ROUND, "n", "", "chat", url, *[""] * 6])
    assert "apt install mpd" in said and KEY not in said
    assert wake_words(image) == {"chat": ["alexa", "hey_jarvis"], "host": []}
    assert agents(image)["chat"].requests == "always"
    assert {url or "http://a.lan", "it's small"} <= set(words_of(image, "chat"))
    assert (KEY.encode() in image.files().get("etc/maxd/chat.env", b"")) == keeps_key


def test_a_late_refusal_gives_the_command_that_repeats_the_answers(image, monkeypatch):
    (image.root / "usr/bin/mpd").unlink()
    before = image.files()
    said = asked(image, monkeypatch, [*FIRST_ROUND, "n", "n"], "--no-levels", fails=True)
    assert KEY not in said and image.files() == before
    [line] = re.findall("^  sudo maxd init (.*)", said, re.MULTILINE)
    add_program(image, "mpd")
    image.maxd("init", *shlex.split(line), typed=KEY)
    assert wake_words(image) == {"mpd": [], "chat": ["alexa", "hey_jarvis"], "host": []}
    assert (agents(image)["chat"].requests, agents(image)["mpd"].requests) != ("remember", "remember")
    assert "it's small" in words_of(image, "chat") and KEY.encode() in image.files()["etc/maxd/chat.env"]
    assert "mixer: auto" not in image.policy.read_text()


def test_the_repeating_command_asks_again_for_an_address_with_a_password():
    choices = Choices(agents=["chat"], settings={"chat_url": "http://me:secret@a.lan", "chat_model": "small"})
    assert flags_for(choices, {}, is_complete=True) == ["--agents=chat", "--chat-model=small"]


def test_a_language_with_no_speech_offers_only_the_agents_that_still_work(image, monkeypatch):
    run(image, "--agents timer,programs")
    said = asked(image, monkeypatch, [""] * 4, "--language=de")
    shown = (
        "The recogniser",
        "The synthesiser",
        "cannot have timer, music, chat",
        "[programs]: ",
        "Remove timer",
        "Go ahead?",
    )
    assert re.search(".*".join(map(re.escape, shown)), said, re.DOTALL)
    assert list(agents(image)) == ["programs"]


@pytest.mark.slow
async def test_it_offers_the_board_or_the_cards_that_are_plugged_in(image, tmp_path):
    cards, before = Cards(tmp_path), image.files()
    arguments = "init", "--root", image.root, "--bus", f"unix:path={tmp_path}/none"
    cards.plug(jack(), hdmi(), respeaker_v2(), usb())
    async with at_terminal(*arguments, env=os.environ | cards.env) as terminal:
        await terminal.answer("Board, or none [respeaker-2mic-v2]: ", "none")
        await terminal.answer("Speaker [seeed2micvoicec]: ", "4")
        await terminal.answer("Microphone [seeed2micvoicec]: ", "2")
        for question in ("Language", "Agents, by", "folder with", "of timer", "of music", "of host"):
            await terminal.answer(question)
        await terminal.sees("Use Device as the microphone\n  Use Headphones as the speaker")
        await terminal.sees("Go ahead?")
        terminal.press_ctrl_c()
        assert await terminal.status() == 1
    assert image.files() == before


@pytest.mark.slow
async def test_it_hears_its_sound_speaks_and_sees_the_first_answer(image, pipewire, tmp_path):
    policy = {"audio": CARD, "agents": {"timer": {}}, "deadlines": PATIENT}
    speech = [chunk(pcm(tone(0.4, 800))), STOP]
    async with simulate(policy, env=pipewire.env) as sim, server(tmp_path / "s", speech) as (uri, texts):
        arguments = "init", "--root", image.root, "--board=none", "--input=default", "--output=default"
        async with at_terminal(*arguments, "--yes", env=sim.env | {"MAXD_TTS": uri}) as terminal:
            assert await terminal.status() == 1 and not texts
            await terminal.sees("the set-up is saved")
        pipewire.loop_back()
        async with at_terminal(*arguments, env=sim.env | {"MAXD_TTS": uri}) as terminal:
            with pipewire.recording() as recorded:
                for question in ("Language", "Agents, by", "folder with", "of timer", "of music", "of host"):
                    await terminal.answer(question)
                await terminal.sees("the microphone heard the test sound")
                await terminal.sees('Say "Hey Jarvis"')
                assert strength(np.array(recorded()), 800, 48000) > 0.05
            assert " ".join(texts).startswith("Hello. I am ready.")
            timer = await sim.connect("timer")
            while "answered" not in terminal.screen and terminal.process.returncode is None:
                await timer.agent("Listen", dialog := await sim.device("Wake", "timer"))
                await timer.agent("Think", dialog)
                await timer.agent("Speak", dialog)
                await sim.state()
                await timer.agent("End", dialog)
            await terminal.sees("timer heard you")
            assert await terminal.status() == 0
