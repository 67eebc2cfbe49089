"""Keeps a learnt model in step with the echo over silences, underruns and overruns, from the hop in which it slips."""

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo import delay
from maxd.hearing.echo.alignment import Alignment
from maxd.hearing.echo.model import Model
from maxd.hearing.echo.signals import energy

# A search costs about as much as a hop, so they are rationed.
BURST, PER_HOP = 12, 0.25
EXACT = 0.2  # samples


class JumpFinder:
    def __init__(self, model: Model, alignment: Alignment) -> None:
        self._model, self._alignment = model, alignment
        self._searches: float = BURST
        self._unsure = 0  # good hops still wanted before the position is trusted
        self._proven = False  # until the model has fitted once, a better match elsewhere is only chance

    def resume(self, idle_hops: int) -> None:
        """Counting samples is exact over a short silence; after a long one, or a break, the echo must be sought."""
        model, alignment = self._model, self._alignment
        inside = alignment.allows(model.position)
        model.move(model.position if inside else alignment.expected)
        if not inside or model.tracker.stray(idle_hops * HOP) > EXACT:
            self._unsure = 3
        self._searches = BURST

    def follow(self, heard: Floats, error: Floats) -> bool:
        """Moves the model if its echo fits `heard` much better elsewhere, and says whether it did."""
        self._searches = min(self._searches + PER_HOP, BURST)
        heard, error = delay.sharpen(heard), delay.sharpen(error)
        whole, left = energy(heard), energy(error)
        if left < 0.25 * whole:
            self._proven = True
            self._alignment.found(self._model.position, weight=0.05)
        if left < 0.05 * whole:
            self._unsure = max(self._unsure - 1, 0)
            return False
        if self._searches < 1:
            self._unsure = 0
            return False
        unsure = self._unsure or self._alignment.disputes(self._model.position)
        # Out of step, the error holds the negative of the estimate; a voice in it has nothing to do with the estimate.
        estimate = heard - error
        opposed, strength = -float(error @ estimate), energy(estimate)
        slipped = self._proven and opposed > 0.1 * strength and opposed > min(0.1 * left, 0.5 * strength)
        if not (unsure or slipped):
            return False

        self._searches -= 1
        first, last = self._alignment.window()
        index, best = delay.known_echo(delay.sharpen(self._model.sweep(first, last - first + HOP)), heard)
        if best > (0.9 if unsure else 0.4) * min(left, whole) or abs(first + index - self._model.position) < EXACT:
            return False
        self._model.move(first + index)
        self._unsure = max(self._unsure, 1)
        return True
