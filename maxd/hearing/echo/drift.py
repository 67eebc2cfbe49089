"""Follows the few numbers that describe the whole echo: its timing, clock drift, gain and the loudspeaker's curves.

One small Kalman filter holds their joint uncertainty. Each block measures all of them over hundreds of
frequencies, so they settle far sooner than the room's thousands of taps, even while someone talks.
"""

import numpy as np

from maxd.hearing.echo import loudspeaker
from maxd.hearing.echo.signals import BLOCK, Samples, Spectra

DRIFT, TIMING, GAIN = range(3)
MAX_DRIFT = 400e-6
# Standard deviations: at first, and of the change in one block.
_PRIOR = np.array([100e-6, 0, 0, *loudspeaker.SPREAD])
_WANDER = np.array([0.05e-6, 0.002, 0.03, *loudspeaker.SPREAD * 0.002])
TRUST = 0.5


class Tracker:
    def __init__(self) -> None:
        self.drift = 0.0  # speaker samples for each microphone sample, less one
        self.weights = np.eye(1, 1 + loudspeaker.CURVES, dtype=np.float32)[0]
        self._covariance = np.diag(_PRIOR**2)

    def loosen(self, samples: float) -> None:
        """The timing was set by other means, to within `samples`."""
        self._covariance[TIMING] = self._covariance[:, TIMING] = 0
        self._covariance[TIMING, TIMING] = samples**2

    def coast(self, samples: int) -> float:
        """How far the timing may have strayed over a silence this long. Crystals wander with temperature."""
        return samples * float(np.sqrt(self._covariance[DRIFT, DRIFT]) + 1e-6)

    def update(self, effects: Spectra, error: Spectra, noise: Samples) -> Samples:
        """How much of each effect (timing, gain, then the curves) is in `error`."""
        covariance = self._covariance
        covariance[TIMING] += BLOCK * covariance[DRIFT]
        covariance[:, TIMING] += BLOCK * covariance[:, DRIFT]
        covariance += np.diag(_WANDER**2)

        scale = np.sqrt(TRUST / noise)
        rows = np.zeros((len(covariance), 2 * len(error)))
        rows[TIMING:] = (effects * scale).view(np.float32)
        covariance = np.linalg.solve(np.eye(len(rows)) + covariance @ (rows @ rows.T), covariance)
        self._covariance = (covariance + covariance.T) / 2
        step = self._covariance @ (rows @ (error * scale).view(np.float32))
        self.drift = min(max(self.drift + float(step[DRIFT]), -MAX_DRIFT), MAX_DRIFT)
        self.weights[1:] += step[GAIN + 1 :]
        return step[TIMING:].astype(np.float32)
