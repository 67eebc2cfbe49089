"""Predicts the echo of what was played, and subtracts it from the microphone.

    playback -> reference -> position -> loudspeaker -> room -> echo
                             \\________ model _________/

The model learns from every hop. Three parts keep it in the right place, each finer than the last: `alignment` (time
stamps, to some milliseconds), `jumps` (a search for the known echo, to part of a sample) and `tracker` (drift).
`search` makes the first model, and a new one if the old stops fitting. Nothing is suppressed: what turns down the
echo's remains turns down the user too, and costs wake words.
"""

import math

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo.alignment import Alignment
from maxd.hearing.echo.jumps import JumpFinder
from maxd.hearing.echo.model import Model
from maxd.hearing.echo.reference import Reference
from maxd.hearing.echo.room_filter import FLAT, TAPS, RoomFilter
from maxd.hearing.echo.search import HISTORY, EchoSearch
from maxd.hearing.echo.signals import MS, energy, is_sound
from maxd.hearing.echo.tracker import Tracker

STOPGAP_HOPS = 12
NO_ECHO = 8  # after this many misses by the search


class Canceller:
    """Not thread-safe. `reduction` is by how many dB the microphone has lately been made quieter."""

    def __init__(self) -> None:
        self.reduction = 0.0
        self._reference = Reference()
        self._alignment = Alignment(self._reference.clock)
        self._search = EchoSearch(self._reference, self._alignment)
        self._learnt: tuple[Model, JumpFinder] | None = None
        self._stopgap: Model | None = None
        self._stopgap_hops = 0
        self._idle_hops = 1
        self._heard_energy = self._left_energy = 0.0

    @property
    def guessing(self) -> bool:
        """Whether no echo has been found yet. Until then, what `cancel` takes out may be the user's voice."""
        return self._learnt is None

    def play(self, samples: Floats, position: int, time: float) -> None:
        """Takes (frames, channels) that sound at `time`, from frame `position` on the speaker's own clock."""
        self._reference.add(samples, position, time)

    def cancel(self, samples: Floats, time: float) -> Floats:
        """Takes HOP samples, the first captured at `time`, and returns them less the echo."""
        self._alignment.tick(time)
        if self._learnt:
            self._learnt[0].advance()
        if not (self._audible() and is_sound(samples)):
            self._idle_hops += 1
            self.reduction = self._heard_energy = self._left_energy = 0.0
            return samples

        error, left = self._subtract(samples, *self._learnt) if self._learnt else self._make_do(samples)
        self._idle_hops = 0
        if better := self._search.look(samples, error, self._learnt[0] if self._learnt else None):
            model, left = better
            self._alignment.found(model.position)
            self._learnt, self._stopgap = (model, JumpFinder(model, self._alignment)), None
        # As when the loudspeaker has just been switched off: subtracting would add an echo.
        if energy(left) > 2 * energy(samples):
            left = samples
        self._heard_energy = 0.85 * self._heard_energy + energy(samples)
        self._left_energy = 0.85 * self._left_energy + energy(left)
        self.reduction = max(0.0, 10 * math.log10(self._heard_energy / self._left_energy))
        return left

    def _audible(self) -> bool:
        if not self._reference:
            return False
        first, last = self._alignment.window()
        self._reference.drop_before(first - HISTORY * HOP - TAPS)
        return self._reference.sounds(first - TAPS // 2, last + HOP)

    def _subtract(self, heard: Floats, model: Model, jumps: JumpFinder) -> tuple[Floats, Floats]:
        """What is left of `heard` before learning from it, and after."""
        if self._idle_hops or not self._alignment.allows(model.position):
            jumps.resume(self._idle_hops)
            self._search.forget()
        error = model.predict(heard)
        if jumps.follow(heard, error):
            error = model.predict(heard)
            self._search.forget()
        return error, model.learn()

    def _make_do(self, heard: Floats) -> tuple[Floats, Floats]:
        """Until the delay is known, a model that allows for any delay takes out what it can.

        It takes some of the user's voice with it, so it soon retires: there may be no echo to find, as with headphones.
        """
        if self._idle_hops:
            self._search.forget()
        if self._idle_hops and self._search.misses < NO_ECHO:
            self._stopgap = Model(
                self._reference, RoomFilter(1, FLAT), Tracker(), self._alignment.stamped + 40 * MS - HOP
            )
            self._stopgap_hops = STOPGAP_HOPS
        if not (self._stopgap and self._stopgap_hops):
            return heard, heard
        self._stopgap_hops -= 1
        self._stopgap.advance()
        self._stopgap.predict(heard)
        return heard, self._stopgap.learn()
