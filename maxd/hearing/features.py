"""openWakeWord's front end as a stream: audio into a mel spectrum, and that into one embedding a hop.

The original runs its network over 76 frames every hop, of which 8 are new. Its convolutions along time are unpadded and
its pooling aligns on 8 frames, so keeping the last two rows that enter each of them gives the same embedding for an
eighth of the work. At this size a numpy call costs about as much as the arithmetic in it, so every buffer and view is
made once, and a hop only replays a list of calls.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from maxd.hearing.arrays import HOP, Floats, load_weights
from maxd.models import FRONT_END, model_folder

FRAMES, BANDS, EMBEDDING = 8, 32, 96
FRAME, STEP, OVERLAP = 512, 160, 480
HOPS_SEEN = 10  # by one embedding
POOLS = {2: (2, 2), 6: (1, 2), 10: (2, 2), 14: (1, 2), 18: (2, 2)}  # after which layer: along time and frequency
LAYERS = 20
LEAK, FLOOR = np.array(0.2, np.float32), -0.4


class Weights:
    """The front end's weights, which any number of streams share."""

    def __init__(self) -> None:
        stored = load_weights(model_folder() / FRONT_END)
        self.window = stored["window"] * 32768  # the models expect 16-bit values
        # One row each for a bin's real and imaginary part, up to the highest bin that any band uses.
        self.bands = stored["bands"][: np.flatnonzero(stored["bands"].any(axis=1))[-1] + 1].repeat(2, axis=0)
        self.layers = []
        for index in range(LAYERS):
            kernel = stored[f"{index}.kernel"]
            matrix = np.vstack([kernel.reshape(-1, kernel.shape[-1]), stored[f"{index}.bias"]])
            self.layers.append((kernel.shape[:2], np.ascontiguousarray(matrix)))


class Spectrum:
    """Turns a hop of audio into the power in each mel band of its 8 frames."""

    def __init__(self, weights: Weights) -> None:
        self._window, self._bands = np.tile(weights.window, (FRAMES, 1)), weights.bands
        self._audio = np.zeros(OVERLAP + HOP, np.float32)
        self._frames = sliding_window_view(self._audio, FRAME)[::STEP]
        self._bins = np.empty((FRAMES, FRAME // 2 + 1), np.complex64)
        self._parts = self._bins.view(np.float32)[:, : len(self._bands)]

    def __call__(self, samples: Floats) -> Floats:
        self._audio[:OVERLAP] = self._audio[HOP:]
        self._audio[OVERLAP:] = samples
        np.fft.rfft(self._frames * self._window, out=self._bins)
        power: Floats = np.square(self._parts).dot(self._bands)
        return power


class Embedder:
    """Turns a hop's mel power into an embedding. The result is overwritten by the next call."""

    def __init__(self, weights: Weights) -> None:
        self._calls: list[Callable[[], object]] = []
        self._mel = values = np.zeros((FRAMES, BANDS, 1), np.float32)
        self._floor = np.full(FRAMES * BANDS * weights.layers[0][1].shape[1], FLOOR, np.float32)
        self._leaked = np.empty_like(self._floor)
        for index, (kernel, matrix) in enumerate(weights.layers):
            values = self._convolve(values, kernel, matrix)
            if index in POOLS:  # the activation only rises, so it can follow the pooling and see fewer values
                values = self._pool(values, *POOLS[index])
            if index < LAYERS - 1:
                self._activate(values.reshape(-1))
        self._embedding = values.reshape(EMBEDDING)

    def __call__(self, power: Floats) -> Floats:
        mel = self._mel[:, :, 0]
        np.maximum(power, max(float(power.max()) * 1e-8, 1e-10), out=mel)  # 80 dB below the hop's own peak
        np.log10(mel, out=mel)
        mel += 2
        for call in self._calls:
            call()
        return self._embedding

    def _later(self, function: Callable[..., object], *arguments: object, **options: object) -> None:
        self._calls.append(partial(function, *arguments, **options))

    def _copy(self, target: Floats, source: Floats) -> None:
        self._later(target.__setitem__, ..., source)

    def _convolve(self, values: Floats, kernel: tuple[int, ...], matrix: Floats) -> Floats:
        """One matrix product of patches, whose last column of ones brings in the bias."""
        (rows, columns, channels), (height, width) = values.shape, kernel
        padded = np.zeros((rows + height - 1, columns + width - 1, channels), np.float32)
        if height > 1:
            self._copy(padded[: height - 1], padded[rows:])
        self._copy(padded[height - 1 :, width // 2 : width // 2 + columns], values)
        patches = np.ones((rows * columns, len(matrix)), np.float32)
        windows = sliding_window_view(padded, kernel, axis=(0, 1)).transpose(0, 1, 3, 4, 2)
        self._copy(patches[:, :-1].reshape(windows.shape), windows)
        result = np.empty((rows * columns, matrix.shape[1]), np.float32)
        self._later(patches.dot, matrix, result)
        return result.reshape(rows, columns, -1)

    def _pool(self, values: Floats, rows: int, columns: int) -> Floats:
        for axis, size in enumerate((rows, columns)):
            if size == 2:
                even, odd = (values[(slice(None),) * axis + (slice(start, None, 2),)] for start in (0, 1))
                values = np.empty(even.shape, np.float32)
                self._later(np.maximum, even, odd, out=values)
        return values

    def _activate(self, values: Floats) -> None:
        leaked = self._leaked[: len(values)]
        self._later(np.multiply, values, LEAK, leaked)
        self._later(np.maximum, values, leaked, out=values)
        self._later(np.maximum, values, self._floor[: len(values)], out=values)
