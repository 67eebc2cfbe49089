"""A player's raw audio, as the s16le that a speaker stream takes."""

from collections.abc import Callable

FORMATS = {"s16": ("<i2", 2, 2**15), "s32": ("<i4", 4, 2**31), "f32": ("<f4", 4, 1)}
"""Each with its numpy type, its width in bytes and its full scale."""

HIGHEST_RATE = 48000
DITHER = 4  # players add a step or two of noise to silence


class Format:
    def __init__(self, name: str, rate: int, channels: int) -> None:
        self.player_rate, self.frame_bytes = rate, FORMATS[name][1] * channels
        self.rate, self.channels = min(rate, HIGHEST_RATE), channels
        """Of converted audio."""
        self.convert = bytes if name == "s16" and rate == self.rate else self._converter(name)

    def seconds(self, converted: bytes) -> float:
        return len(converted) / (2 * self.channels * self.rate)

    def _converter(self, name: str) -> Callable[[bytes], bytes]:
        import numpy as np  # most players write s16, and are spared its memory
        import soxr

        type, _, full_scale = FORMATS[name]
        resampler = self.player_rate != self.rate and soxr.ResampleStream(self.player_rate, self.rate, self.channels)

        def convert(frames: bytes) -> bytes:
            samples = np.nan_to_num(np.frombuffer(frames, type).astype(np.float32)).clip(-full_scale, full_scale)
            samples *= 2**15 / full_scale
            if resampler:
                samples = resampler.resample_chunk(samples.reshape(-1, self.channels))
            return bytes(samples.round().clip(-(2**15), 2**15 - 1).astype("<i2"))

        return convert


def is_silent(chunk: bytes) -> bool:
    return chunk.count(0) == len(chunk) or all(-DITHER <= sample <= DITHER for sample in memoryview(chunk).cast("h"))
