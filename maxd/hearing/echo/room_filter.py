"""The path from loudspeaker to microphone: a partitioned frequency-domain Kalman filter.

Each frequency of each 80 ms part of the response has a weight and a doubt, the variance of that weight. The filter
learns fast where doubt explains the error, and hardly at all where it does not, as when someone talks.
"""

import numpy as np

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo.signals import TINY, Spectra, backward, blur, energy, forward, power

PARTS = 5
TAPS = PARTS * HOP
GUARD = 160  # on each side of a frame, so that a shift by part of a sample does not wrap into the hop
FRAME = 2 * HOP + 2 * GUARD
NOW = slice(GUARD + HOP, GUARD + 2 * HOP)
BINS = FRAME // 2 + 1
SHARE = HOP / FRAME

# The power expected in each part, when the direct sound is known to lie in the first, and when it may be anywhere.
DECAYING = (10 ** (-np.array([[0], [12], [20], [27], [33]]) / 10)).astype(np.float32)
FLAT = np.ones_like(DECAYING)

WANDER = 1e-5  # of a weight's power, added to its doubt each hop
# Treating frequencies as independent makes the textbook step too short and the textbook doubt fall too fast.
STEP, SHRINK = 1.5, 0.7
NOISE = 0.5  # the share of the error that is put down to the room's own sounds
PASSES = 5


def spectrum(hop: Floats) -> Spectra:
    frame = np.zeros((*hop.shape[:-1], FRAME), np.float32)
    frame[..., NOW] = hop
    return forward(frame, FRAME)


def waveform(spectra: Spectra) -> Floats:
    return backward(spectra)[..., NOW] * np.float32(FRAME)


class RoomFilter:
    """`played` is always (channels, PARTS, BINS), the newest frame first; the channels are mid and, in stereo, side."""

    def __init__(self, gain: float, shape: Floats) -> None:
        """`gain` is a guess at the echo's power over the playback's."""
        self._gain = gain
        self._weights = np.zeros((2, PARTS, BINS), np.complex64)
        self._doubt: Floats = np.full(self._weights.shape, gain * shape, np.float32)
        self._noise = np.zeros(BINS, np.float32)
        self._trend = np.zeros(BINS, np.complex64)

    def taps(self, channels: int, parts: int) -> Floats:
        return backward(self._weights[:channels, :parts])[..., :HOP].reshape(channels, -1)

    def echo(self, played: Spectra) -> Spectra:
        echo: Spectra = (played * self._weights[: played.shape[-3]]).sum((-3, -2))
        return echo

    def amplify(self, factor: float) -> None:
        self._weights *= factor

    def expect(self, played: Spectra, error: Spectra) -> Floats:
        """The power, by frequency, that the error would have by chance. Call `learn` next."""
        self._power = power(played)
        residual = SHARE * (self._power * self._doubt[: len(played)]).sum((0, 1))
        # A hop's edges leak each frequency's error into its neighbours.
        self._residual: Floats = np.maximum(residual, blur(residual, 5)) + TINY
        expected: Floats = self._residual + np.maximum(self._noise, blur(power(error), 5))
        return expected

    def learn(self, played: Spectra, error: Spectra, left: Floats, enough: float) -> Floats:
        """Takes the error as a spectrum and as samples, and returns what is left of it after learning.

        While the energy left is over `enough` and falling fast, the step is repeated: this is what takes out the
        first sound ever played.
        """
        weights, doubt = self._weights[: len(played)], self._doubt[: len(played)]
        observed = blur(power(error), 5)
        self._noise += 0.3 * (observed - self._noise)
        total = self._residual + NOISE * np.maximum(self._noise, observed)
        pull = played.conj() * doubt
        doubt *= 1 - doubt * self._power * (SHRINK * SHARE**2 / total)

        before, rest = energy(left), error
        for _ in range(PASSES):
            taps = backward(pull * (rest * (STEP * SHARE * FRAME / total)))
            taps[..., HOP:] = 0
            change = forward(taps, FRAME)
            weights += change
            left = left - waveform((change * played).sum((0, 1)))
            after = energy(left)
            if not enough < after < 0.65 * before:
                break
            before, rest = after, spectrum(left)
            total = self._residual + NOISE * blur(power(rest), 5)

        strength = power(weights)
        doubt += WANDER * strength
        self._notice_change(played[0, 0].conj() * error, observed)
        # Frequencies that are never played would otherwise gather doubt without end.
        np.minimum(doubt, max(self._gain, float(strength[0, 0].mean())), out=doubt)
        return left

    def _notice_change(self, gradient: Spectra, observed: Floats) -> None:
        """A changed room pulls the weights the same way hop after hop; a voice pulls them at random."""
        direction = gradient * (1 / (np.abs(gradient) + TINY))
        agreement = float(np.vdot(self._trend, direction).real) / BINS
        self._trend += 0.25 * (direction - self._trend)
        if agreement > 0.03:  # chance gives about 0.015
            self._doubt *= np.clip(5 * agreement * blur(observed, 31) / blur(self._residual, 31), 1, 20)
