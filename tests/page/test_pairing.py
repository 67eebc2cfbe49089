"""The rules of pairing, on a clock that the test moves."""

import asyncio
import json

import pytest

from maxd.errors import AudioUnavailable, Denied, MaxdError
from maxd.page import browsers, guard, links, pairing, speaking
from maxd.page.browsers import Browsers
from maxd.page.pairing import Pairing
from maxd.page.refusal import Refusal


class Speaker:
    def __init__(self, folder):
        self.folder, self.time, self.said, self.refusal = folder, 1e9, [], None
        self.restart()

    def now(self):
        return self.time

    def restart(self):
        self.browsers = Browsers(self.folder, self.now)
        self.pairing = Pairing(self.browsers, self._say, self.now)

    async def _say(self, code, began):
        if self.refusal:
            raise self.refusal
        began()
        self.said.append(code)
        self.ending = asyncio.get_running_loop().create_future()
        await self.ending

    async def ask(self, failure=None):
        ticket = await self.pairing.say_code()
        self.ending.set_exception(failure) if failure else self.ending.set_result(None)
        await asyncio.sleep(0)
        return ticket, self.said[-1]

    def type(self, ticket, code):
        try:
            return self.browsers.holder_of(self.pairing.take_code(ticket, code, "Phone")).name
        except Refusal as refusal:
            return refusal.code


@pytest.fixture
def speaker(tmp_path):
    return Speaker(tmp_path)


async def test_a_code_works_once_and_only_for_the_browser_that_asked(speaker):
    (ticket, code), (other_ticket, other_code) = await speaker.ask(), await speaker.ask()
    assert speaker.type("", code) == "code_expired"
    assert code == other_code or speaker.type(other_ticket, code) == "wrong_code"
    assert [speaker.type(ticket, code), speaker.type(ticket, code)] == ["Phone", "code_expired"]


async def test_three_wrong_guesses_end_a_code(speaker):
    ticket, code = await speaker.ask()
    answers = [speaker.type(ticket, typed) for typed in ("", "\ud800", code[:5], code)]
    assert answers == ["wrong_code", "wrong_code", "code_expired", "code_expired"]


async def test_a_code_expires(speaker):
    ticket, code = await speaker.ask()
    speaker.time += pairing.CODE_SECONDS
    assert (speaker.type(ticket, code), speaker.pairing.awaits_code) == ("code_expired", False)


async def test_a_code_that_was_cut_off_is_void(speaker):
    assert speaker.type(*await speaker.ask(MaxdError("stopped"))) == "code_expired"


async def test_a_code_can_be_typed_while_it_is_said_which_ends_the_saying(speaker):
    ticket = await speaker.pairing.say_code()
    with pytest.raises(Refusal, match="speaker in use"):
        await speaker.pairing.say_code()
    assert speaker.type(ticket, speaker.said[0]) == "Phone"
    assert speaker.ending.cancelled()


async def test_ten_tries_a_day_also_across_restarts_and_a_success_is_not_counted(speaker):
    assert speaker.type(*await speaker.ask()) == "Phone"
    for _ in range(browsers.TRIES_A_DAY):
        speaker.time += 1
        await speaker.ask()
        speaker.restart()
    for way in (speaker.pairing.say_code, lambda: speaker.pairing.wait_for_button("Phone")):
        with pytest.raises(Refusal, match="too many tries"):
            await way()
    speaker.time += browsers.DAY
    assert speaker.type(*await speaker.ask()) == "Phone"


async def test_pulling_the_plug_lifts_the_limit_and_keeps_the_browsers(speaker, monkeypatch, tmp_path):
    token = speaker.browsers.add("Tablet")
    for _ in range(browsers.TRIES_A_DAY):
        await speaker.ask()
    (tmp_path / "boot").write_text("another")
    monkeypatch.setattr(browsers, "BOOT_ID", tmp_path / "boot")
    speaker.restart()
    assert (speaker.type(*await speaker.ask()), speaker.browsers.holder_of(token).name) == ("Phone", "Tablet")


@pytest.mark.parametrize(("error", "code"), [(Denied("x"), "speaker in use"), (AudioUnavailable("x"), "cannot speak")])
async def test_a_code_that_cannot_be_said_costs_no_try(speaker, error, code):
    speaker.refusal = error
    for _ in range(browsers.TRIES_A_DAY + 1):
        with pytest.raises(Refusal, match=code):
            await speaker.pairing.say_code()
    assert not speaker.pairing.awaits_code


async def test_no_code_is_said_if_the_try_cannot_be_counted(speaker):
    (speaker.folder / browsers.FILE).mkdir()
    with pytest.raises(Refusal, match="cannot speak"):
        await speaker.pairing.say_code()
    assert not speaker.said


@pytest.mark.parametrize(("waiting", "paired"), [(1, 1), (2, 0)])
async def test_the_button_pairs_a_browser_only_if_it_waits_alone(speaker, waiting, paired):
    speaker.pairing.button_pressed()  # too early to count
    waits = asyncio.gather(*(speaker.pairing.wait_for_button("Phone") for _ in range(waiting)), return_exceptions=True)
    await asyncio.sleep(0)
    assert not speaker.browsers.all
    speaker.pairing.button_pressed()
    assert sum(isinstance(outcome, str) for outcome in await waits) == len(speaker.browsers.all) == paired


def test_a_link_works_once_and_not_for_long(speaker):
    def make():
        return links.make(speaker.folder, speaker.now).partition("=")[2]

    replaced, secret = make(), make()
    assert [links.use(speaker.folder, it, speaker.now) for it in (replaced, secret, secret)] == [False, True, False]
    secret = make()
    speaker.time += links.SECONDS + 1
    assert not links.use(speaker.folder, secret, speaker.now)


def test_no_token_is_stored_and_a_removed_browser_stays_out(speaker):
    kept, removed = speaker.browsers.add("A\x1b[2J" + "a" * 99), speaker.browsers.add("B")
    speaker.browsers.remove(speaker.browsers.holder_of(removed).id)
    speaker.restart()
    assert speaker.browsers.holder_of(kept).name == "A[2J" + "a" * 56
    assert not any(map(speaker.browsers.holder_of, [removed, "", speaker.browsers.all[0].token_hash]))
    assert kept not in (speaker.folder / browsers.FILE).read_text()


def test_a_damaged_list_lets_nobody_in_and_a_later_releases_is_kept(speaker):
    file = speaker.folder / browsers.FILE
    file.write_text("{")
    assert Browsers(speaker.folder).all == []
    file.write_text(json.dumps({"format": 2}))
    with pytest.raises(MaxdError, match="later release"):
        Browsers(speaker.folder)


@pytest.mark.parametrize("language", ["en", "de-AT", "fr"])
def test_every_code_takes_as_long_to_say_and_sounds_different(language):
    sounds = [speaking.sound_of(digit * 6, language) for digit in "0123456789"]
    assert (len(set(sounds)), len(set(map(len, sounds)))) == (10, 1)


OWN = ["10.0.0.2:8480", "[fe80::1]:80", "[::1]", "localhost", "Kitchen.local.:80", "pi-2", "pi.lan", "my.example.org"]
OTHERS = [
    "",
    "evil.example",
    "kitchen.local.evil.example",
    "10.0.0.2.evil.example",
    "evil.example.",
    "a.my.example.org",
]


def test_only_a_name_that_no_site_can_own_is_served():
    assert [host for host in OWN + OTHERS if guard.is_own_name(host, ["my.example.org"])] == OWN
