"""The times that mute goes by, against a model of a sound server that hides how old its audio is."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from maxd.audio.devices import CLOCK_MEMORY, PERIODS, CaptureClock

PERIOD = PERIODS["input"]


def errors(hold_ups, queue_blocks):
    """How late each block's stamp is. The reader is held up before some blocks, and a full queue loses audio."""
    clock, now, queue, captured, late = CaptureClock(), 0.0, [], 0, []
    for hold_up in [0] * 3 + hold_ups + [0] * (queue_blocks + round(2 * CLOCK_MEMORY / PERIOD)):
        now += hold_up
        if not queue:
            now = max(now, (captured + 1) * PERIOD)
        while (captured + 1) * PERIOD <= now:
            if len(queue) < queue_blocks:
                queue.append(captured * PERIOD)
            captured += 1
        late.append(clock.stamp(now, lead=0) - queue.pop(0))
    return late


@given(st.lists(st.floats(0, 3), max_size=5), st.integers(1, 40))
@example([1, 0.2], 4)  # held up again before the queue is empty
@example([1, 0.05], 4)  # for so long that the queue seems to be empty
@example([0.15, 0.15, 0.15], 4)  # never for long
def test_no_block_passes_for_newer_than_it_is_and_the_clock_recovers(hold_ups, queue_blocks):
    late = errors(hold_ups, queue_blocks)
    assert max(late) < 1e-9
    assert late[-1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("drift", [-1e-3, 1e-3])
@pytest.mark.parametrize("burst", [1, 3])
def test_it_follows_a_card_that_drifts_or_delivers_in_bursts(drift, burst):
    clock, period = CaptureClock(), PERIOD * (1 + drift)
    for block in range(3000):
        stamp = clock.stamp((block // burst + 1) * burst * period, lead=0)
    assert stamp == pytest.approx(block * period, abs=0.003)
