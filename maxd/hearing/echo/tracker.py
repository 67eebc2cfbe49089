"""Follows the few numbers that describe the whole echo: clock drift, timing, gain and the loudspeaker's curves.

One small Kalman filter holds their joint uncertainty. Each hop measures all of them over hundreds of frequencies, so
they settle far sooner than the room's thousands of taps, even while someone talks.
"""

import numpy as np

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo import loudspeaker
from maxd.hearing.echo.signals import Spectra

DRIFT, TIMING, GAIN = range(3)
MAX_DRIFT = 400e-6
# Variances: at first, and of the change in one hop.
_PRIOR = np.diag(np.square([100e-6, 0, 0, *loudspeaker.SPREAD]))
_WANDER = np.diag(np.square([0.05e-6, 0.005, 0.03, *loudspeaker.SPREAD * 0.002]))
_IDENTITY = np.eye(len(_PRIOR))


class Tracker:
    def __init__(self) -> None:
        self.drift = 0.0  # speaker samples for each microphone sample, less one
        self.weights = np.eye(loudspeaker.TERMS, dtype=np.float32)[0]
        self._covariance = _PRIOR.copy()

    def retime(self, within: float) -> None:
        """The timing was set by other means, to `within` samples, so its next error says nothing about drift."""
        self._covariance[TIMING] = self._covariance[:, TIMING] = 0
        self._covariance[TIMING, TIMING] = within**2

    def stray(self, samples: int) -> float:
        """By how many samples the timing may be off after a silence this long. Crystals wander with temperature."""
        return samples * (float(abs(self._covariance[DRIFT, DRIFT]) ** 0.5) + 1e-6)

    def wander(self) -> None:
        """A hop of playback has passed."""
        covariance = self._covariance
        covariance[TIMING] += HOP * covariance[DRIFT]
        covariance[:, TIMING] += HOP * covariance[:, DRIFT]
        # Quiet playback says nothing about the curves, for hours on end: never doubt them more than at first.
        covariance += _WANDER * ((_PRIOR == 0) | (covariance < _PRIOR))

    def update(self, effects: Spectra, error: Spectra, noise: Floats) -> Floats:
        """How much of each effect (timing, gain, then the curves) is in `error`. The caller applies the first two."""
        rows = (np.vstack([error, effects]) * (1 / np.sqrt(2 * noise))).view(np.float32).astype(np.float64)
        information = rows @ rows.T
        # Drift has no effect of its own, and its row carried the error.
        evidence = information[DRIFT].copy()
        evidence[DRIFT] = information[DRIFT] = information[:, DRIFT] = 0
        covariance = np.linalg.solve(_IDENTITY + self._covariance @ information, self._covariance)
        self._covariance = (covariance + covariance.T) / 2
        step = self._covariance @ evidence
        self.drift = min(max(self.drift + float(step[DRIFT]), -MAX_DRIFT), MAX_DRIFT)
        self.weights[1:] += step[GAIN + 1 :]
        return np.asarray(step[TIMING:], np.float32)
