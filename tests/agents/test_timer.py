import json
import sys
import time

import pytest

from maxd.sdk import MaxdError
from maxd.testing import until
from maxd_agents.timer import store
from maxd_agents.timer.assistant import (
    MOST_TIMERS,
    NO_LENGTH,
    NO_SUCH,
    NONE,
    OUT_OF_RANGE,
    TOO_MANY,
    WHICH,
    TimerAssistant,
)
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


async def test_several_timers_are_set_reported_and_cancelled(home, timer, file):
    assert await home.tell(timer, "How long is left?") == NONE
    assert await home.tell(timer, "Set a timer for an hour and a half") == "Timer set: 1 hour and 30 minutes."
    assert await home.tell(timer, "Set a timer", "For ten, please.") == "For how long? Timer set: 10 minutes."
    await home.tell(timer, "Twenty minutes")
    assert lengths(file) == [600, 1200, 5400]
    assert (await home.tell(timer, "How long is left?")).count("left") == 3
    assert (await home.tell(timer, "How long is left on the ten minute timer?")).count("left") == 1
    assert await home.tell(timer, "Cancel the five minute timer") == NO_SUCH
    for unclear in ("the timer", "one of the timers", "the ten and twenty minute timers"):
        assert await home.tell(timer, f"Cancel {unclear}", "Never mind") == WHICH
    assert (await home.tell(timer, "Cancel the timer", "The ten minute one")).endswith("the timer for 10 minutes.")
    assert lengths(file) == [1200, 5400]
    assert await home.tell(timer, "Cancel all timers") == "Cancelled: 2 timers."
    assert lengths(file) == []


async def test_a_lone_timer_needs_no_naming_but_can_be_spared(home, timer, file):
    await home.tell(timer, "Ten minutes")
    assert await home.tell(timer, "Cancel all but the ten minute timer", "No") == f"{WHICH} {NO_SUCH}"
    await home.tell(timer, "Cancel the timer")
    assert lengths(file) == []


async def test_what_it_cannot_do_it_says(home, timer, file):
    assert (await home.tell(timer, "Set a timer", "Bananas")).endswith(NO_LENGTH)
    assert await home.tell(timer, "Set a timer", "") == "For how long?"
    assert await home.tell(timer, "Set a timer for zero seconds") == OUT_OF_RANGE
    assert await home.tell(timer, f"Set a timer for {'9' * 400} hours") == OUT_OF_RANGE
    assert await home.tell(timer, "Order a pizza") == "Sorry, I didn't understand that."
    assert await home.tell(timer, "Next") == "I can't do that right now."
    assert lengths(file) == []
    assert [await home.tell(timer, "An hour") for _ in range(21)][-1] == TOO_MANY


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
    for _ in range(MOST_TIMERS):
        timer.timers.add(0)
    for left in reversed(range(MOST_TIMERS)):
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
    assert home.sim.log("timer").count("over an hour ago") == 1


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
    file.write_text('{"format": 2}')
    with pytest.raises(MaxdError, match="later release"):
        store.load(file)
