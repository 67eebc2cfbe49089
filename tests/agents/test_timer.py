import json
import sys
import time

import pytest

from maxd.sdk import Agent, ClaimEnded, MaxdError
from maxd.testing import until
from maxd_agents.sound import tones
from maxd_agents.timer import store
from maxd_agents.timer.assistant import AFTER_OTHER_KEEPERS, TimerAssistant
from maxd_agents.timer.errand import MOST_OF_A_KIND
from maxd_agents.timer.timer import Kind
from maxd_agents.timer.timers import Timers


@pytest.fixture
def home(written_home):
    return written_home


@pytest.fixture
def file(home):
    return home.sim.folder / "timers-timer.json"


@pytest.fixture
async def timer(home, file):
    return await home.start("timer", lambda agent, speech: TimerAssistant(agent, speech, Timers(agent, file, 1)))


def lengths(file):
    return sorted(timer.length for timer in store.load(file))


async def test_timers_are_set_reported_and_cancelled_through_the_daemons_grammar(home, timer, file):
    assert await timer.bid("How long is left?") == 0.1
    assert await home.tell(timer, "How long is left?") == "You have no timers."
    assert await home.tell(timer, "Set a pasta timer for an hour") == "Timer set: pasta, 1 hour."
    assert await home.tell(timer, "Set a timer", "For ten, please.") == "For how long? Timer set: 10 minutes."
    bids = {
        "How long is left?": AFTER_OTHER_KEEPERS,
        "Cancel the rice timer": 0.1,
        "Double the timer": 0.1,
        "Order a pizza": 0,
    }
    assert {text: await timer.bid(text) for text in bids} == bids
    assert (await home.tell(timer, "Cancel the timer", "Never mind")).endswith("or all.")
    assert lengths(file) == [600, 3600]
    assert (await home.tell(timer, "Cancel the timer", "The ten minute one")).endswith("the timer for 10 minutes.")
    assert lengths(file) == [3600]


class Reader:
    """A synthesiser that notes what it is asked to say."""

    def __init__(self):
        self.said = []

    async def read(self, text):
        self.said.append(text)
        yield tones.failure(), tones.RATE, 1


@pytest.mark.parametrize(("kind", "said"), [(Kind.TIMER, "Time is up: tea."), (Kind.REMINDER, "Reminder: tea.")])
async def test_what_has_a_label_says_it_as_it_rings(home, timer, file, kind, said, caplog):
    await timer.follow_language()
    timer.phrasebook = reader = Reader()
    timer.timers.add(0, kind, "tea")
    await until(lambda: reader.said == [said])
    await home.sim.device("Stop")
    await until(lambda: not lengths(file))
    assert "tea" not in file.read_text() + caplog.text


@pytest.mark.parametrize("scheduling", ["replace", "stack"])
async def test_the_sleep_timer_ends_another_agents_music(home, timer, file, scheduling):
    async def endless():
        while True:
            yield tones.ring()

    policy = json.loads(home.sim.policy_file.read_text())
    await home.sim.reload(policy | {"activities": {"content": {"scheduling": scheduling}}})
    async with Agent("music", home.sim.bus) as music:
        with pytest.raises(ClaimEnded, match="replaced"):
            async with music.activity("content") as content:
                timer.timers.add(0, Kind.SLEEP)
                await content.play(endless(), tones.RATE)
    await home.activities()
    await until(lambda: not lengths(file))


async def test_it_rings_snoozes_and_outlives_the_daemon(home, timer, file):
    await home.tell(timer, "Set a timer for one second")
    first = (await home.activities("alerts"))["activities"][0]["id"]
    await until(lambda: home.sim.room.level > 0.05)
    assert await home.tell(timer, "Snooze") == ""
    await home.sim.until(lambda state: [a for a in state["activities"] if a["id"] != first])
    home.sim.daemon.kill()
    await until(lambda: home.sim.room.level == 0)
    await home.sim.start_daemon()
    await until(lambda: home.sim.room.level > 0.05)
    assert await home.tell(timer, "Stop the timer") == ""
    await home.activities()
    await until(lambda: not lengths(file))


async def test_however_many_are_due_at_once_each_rings_and_can_be_stopped(home, timer, file, caplog):
    for _ in range(MOST_OF_A_KIND):
        timer.timers.add(0)
    for left in reversed(range(MOST_OF_A_KIND)):
        await home.sim.until(lambda state: "stop" in state["controls"])
        await until(lambda: home.sim.room.level > 0.05)
        await home.sim.device("Stop")
        await until(lambda left=left: len(lengths(file)) == left)
    assert not caplog.records


async def test_a_timer_outlives_its_agent(home, file):
    entries = [{"length": 9000, "rings_at": time.time() + seconds} for seconds in (-8000, 1, 500)]
    file.write_text(json.dumps({"format": 1, "timers": entries}))
    for _ in range(2):
        agent = home.sim.spawn("timer", sys.executable, "-m", "maxd_agents.timer")
        await home.activities("alerts")
        agent.terminate()
        await home.activities()
        assert agent.wait(30) == 0
    assert [timer.left > 400 for timer in store.load(file)] == [False, True]
    assert home.sim.log("timer").count("too long ago") == 1


def test_a_damaged_file_that_cannot_be_set_aside_stops_nothing(tmp_path, caplog):
    """A folder in the way makes the move fail even for root, whom a read-only folder would not stop."""
    (file := tmp_path / "timers.json").write_text("{")
    file.with_suffix(".damaged").mkdir()
    assert store.load(file) == []
    assert "cannot be set aside" in caplog.text


def test_a_damaged_file_is_kept_and_a_later_one_left_alone(tmp_path, caplog):
    file = tmp_path / "timers.json"
    file.write_text('{"format": 1, "tim')
    assert store.load(file) == []
    assert "damaged" in caplog.text
    assert file.with_suffix(".damaged").read_text() == '{"format": 1, "tim'
    file.write_text('{"format": 3}')
    with pytest.raises(MaxdError, match="later release"):
        store.load(file)


async def test_the_owner_sees_a_timer_and_cancels_it(home, timer, file):
    await home.tell(timer, "Set a pasta timer for an hour")
    (listed,) = await until(lambda: home.sim.device("GetTimers"))
    assert (listed["agent"], listed["kind"], listed["label"]) == ("timer", "timer", "pasta")
    await home.sim.device("CancelTimer", "timer", listed["id"])
    await until(lambda: not lengths(file))
    assert await home.tell(timer, "How long is left?") == "You have no timers."
    assert await home.sim.device("GetTimers") == []
