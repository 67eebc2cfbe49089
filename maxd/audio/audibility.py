"""Tells sound that a person can hear from zeros, dither, rumble and ultrasound."""

import numpy as np

from maxd.audio.devices import Block

BAND = (200, 8000)  # Hz: what a small loudspeaker gives and an older ear hears
AUDIBLE = 10 ** (-45 / 10)  # power before the volume is applied, where speech is at about -20 dB
MEMORY_SECONDS = 0.1


class Audibility:
    """Follows one stream, block by block."""

    def __init__(self, rate: int, frames: int) -> None:
        window = np.blackman(frames)
        self._window = (window * np.sqrt(2 / frames / np.square(window).sum())).astype(np.float32)
        self._band = slice(*(round(hertz * frames / rate) for hertz in BAND))
        self._weight = min(1.0, frames / rate / MEMORY_SECONDS)
        self._power = 0.0

    def is_audible(self, block: Block) -> bool:
        mono = block.mean(axis=1)  # as on a single loudspeaker, where opposite channels cancel
        spectrum = np.fft.rfft(mono * self._window[: len(mono)], len(self._window))[self._band]
        power = float(np.vdot(spectrum, spectrum).real)
        self._power += self._weight * (power - self._power)
        return min(power, self._power) >= AUDIBLE
