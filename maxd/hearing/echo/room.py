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
SHRINK = 0.5


def spectrum(block: Samples) -> Spectra:
    frame = np.zeros((*block.shape[:-1], FRAME), np.float32)
    frame[..., NOW] = block
    return forward(frame)


def forward(frames: Samples) -> Spectra:
    # numpy takes a slow double-precision path for the unscaled transform.
    return np.fft.rfft(frames, norm="forward")


def backward(spectra: Spectra) -> Samples:
    return np.fft.irfft(spectra) * np.float32(FRAME)


class Room:
    def __init__(self, gain: float) -> None:
        self.weights = np.zeros((2, PARTS, BINS), np.complex64)
        self.doubt = np.ones((2, PARTS, BINS), np.float32) * DECAY * np.float32(gain)
        self._noise = np.zeros(BINS, np.float32)
        self._trend = np.zeros(BINS, np.complex64)

    def taps(self) -> Samples:
        return np.fft.irfft(self.weights)[..., :BLOCK].reshape(2, TAPS)

    def echo(self, played: Spectra) -> Spectra:
        return (played * self.weights[: played.shape[-3]]).sum((-3, -2))

    def expected(self, played: Spectra, error: Spectra) -> Samples:
        self._power = power(played)
        self._residual = SHARE * (self._power * self.doubt[: len(played)]).sum((0, 1))
        self._residual = np.maximum(self._residual, blur(self._residual, 5))
        return self._residual + np.maximum(self._noise, blur(power(error), 5)) + 1e-16

    def learn(self, played: Spectra, error: Spectra) -> None:
        weights, doubt = self.weights[: len(played)], self.doubt[: len(played)]
        observed = blur(power(error), 5)
        self._noise += 0.3 * (observed - self._noise)
        total = self._residual + np.maximum(self._noise, observed) * 0.5 + 1e-16
        gain = doubt * (SHARE / total)
        step = np.fft.irfft(gain * played.conj() * (error * STEP))
        step[..., BLOCK:] = 0
        weights += forward(step) * np.float32(FRAME)
        doubt *= 1 - SHRINK * SHARE * gain * self._power
        doubt += WANDER * power(weights)

        direction = played[0, 0].conj() * error
        direction /= np.abs(direction) + 1e-30
        agreement = float(np.vdot(self._trend, direction).real) / BINS
        self._trend += 0.25 * (direction - self._trend)
        self.agreement = agreement
        if agreement > 0.04:
            ratio = agreement * 2 * blur(observed, 31) / (blur(self._residual, 31) + 1e-20)
            doubt *= np.clip(ratio, 1, 4)
