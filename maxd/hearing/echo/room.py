"""The path from loudspeaker to microphone: a partitioned frequency-domain Kalman filter.

Each frequency of each 80 ms of the response has a weight and a doubt, the variance of that weight. The filter learns
fast where the doubt explains the error and hardly at all where it does not, as when someone talks.
"""

import numpy as np

from maxd.hearing.echo.signals import BLOCK, Samples, Spectra, blur, power

PARTS = 5
TAPS = PARTS * BLOCK
GUARD = 160  # on each side of a frame, so that a shift by part of a sample does not wrap into the block
FRAME = 2 * BLOCK + 2 * GUARD
NOW = slice(GUARD + BLOCK, GUARD + 2 * BLOCK)
BINS = FRAME // 2 + 1
OMEGA = np.linspace(0, np.pi, BINS, dtype=np.float32)
SHARE = BLOCK / FRAME
DECAY = (10 ** (-np.array([0, 12, 20, 27, 33]) / 10)).astype(np.float32)[:, None]
WANDER = 1e-5
STEP = 1.5
SHRINK = 0.7
PASSES = 5
KEEP = 1
GO = 0.65
NOISE = 0.5
AGREE = 0.04


def spectrum(block: Samples) -> Spectra:
    frame = np.zeros((*block.shape[:-1], FRAME), np.float32)
    frame[..., NOW] = block
    return forward(frame)


def forward(frames: Samples, size: int = FRAME) -> Spectra:
    # numpy takes a slow double-precision path for the unscaled transform.
    return np.fft.rfft(frames, size, norm="forward")


def block(spectra: Spectra) -> Samples:
    return np.fft.irfft(spectra)[..., NOW] * np.float32(FRAME)


class Room:
    def __init__(self, gain: float, placed: bool) -> None:
        self.weights = np.zeros((2, PARTS, BINS), np.complex64)
        self.doubt = np.ones((2, PARTS, BINS), np.float32) * (DECAY if placed else 1) * np.float32(gain)
        self._noise = np.zeros(BINS, np.float32)
        self._trend = np.zeros(BINS, np.complex64)

    def taps(self, parts: int) -> Samples:
        return np.fft.irfft(self.weights[:, :parts])[..., :BLOCK].reshape(2, -1)

    def echo(self, played: Spectra) -> Spectra:
        return (played * self.weights[: played.shape[-3]]).sum((-3, -2))

    def expected(self, played: Spectra, error: Spectra) -> Samples:
        self._power = power(played)
        self._residual = SHARE * (self._power * self.doubt[: len(played)]).sum((0, 1))
        self._residual = np.maximum(self._residual, blur(self._residual, 5))
        return self._residual + np.maximum(self._noise, blur(power(error), 5)) + 1e-16

    def learn(self, played: Spectra, error: Spectra) -> Samples:
        weights, doubt = self.weights[: len(played)], self.doubt[: len(played)]
        observed = blur(power(error), 5)
        self._noise += 0.3 * (observed - self._noise)
        total = self._residual + np.maximum(self._noise, observed) * NOISE + 1e-16
        gain = doubt * (SHARE / total)
        pull = doubt * played.conj()
        left, learnt = error, np.zeros(BLOCK, np.float32)
        for n in range(PASSES):
            step = np.fft.irfft(pull * (left * (SHARE * STEP / total)))
            step[..., BLOCK:] = 0
            change = forward(step) * np.float32(FRAME)
            if n == 0 or KEEP:
                weights += change
            learnt += block((change * played).sum((0, 1)))
            before, left = power(left).sum(), error - spectrum(learnt)
            if power(left).sum() > GO * before:
                break
            total = self._residual + blur(power(left), 5) * NOISE + 1e-16
        doubt *= 1 - SHRINK * SHARE * gain * self._power
        doubt += WANDER * power(weights)

        direction = played[0, 0].conj() * error
        direction /= np.abs(direction) + 1e-30
        agreement = float(np.vdot(self._trend, direction).real) / BINS
        self._trend += 0.25 * (direction - self._trend)
        self.agreement = agreement
        if agreement > AGREE:
            ratio = agreement * 2 * blur(observed, 31) / (blur(self._residual, 31) + 1e-20)
            doubt *= np.clip(ratio, 1, 4)
        return learnt
