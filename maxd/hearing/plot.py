"""Draws what the hearing path made of a recording: levels, each word's score against its threshold, echo reduction."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from maxd.common.text import printable
from maxd.errors import MaxdError
from maxd.hearing.arrays import HOP_SECONDS, Floats
from maxd.hearing.recording import Moment

POINTS = 4096  # at most; a longer recording is drawn by the peaks of ever wider stretches
NEAR = 0.2  # of the threshold
APART = 1.5  # seconds between near misses, and from a wake
LABELS = 25  # more than this in one panel cannot be read
SILENT = -90.0
BLUE, GREY, ORANGE, GREEN = "#1f6fb2", "#999999", "#d9730d", "#1a8a4a"


class Chart:
    def __init__(self, path: Path, title: str) -> None:
        if path.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise MaxdError(f"cannot draw into {path}: give a name that ends in .png, .svg or .pdf")
        self._path, self._title = path, title
        self._rows: list[Floats] = []  # three levels, the echo reduction, then the scores
        self._hops, self._width = 0, 1
        self._wakes: list[tuple[str, float, float]] = []

    def add(self, moment: Moment) -> None:
        heard = moment.heard
        levels = map(_level, (moment.microphone, heard.samples, moment.played))
        row = np.array([*levels, heard.echo_reduction, *heard.scores.values()], np.float32)
        if len(self._rows) == POINTS and self._hops % self._width == 0:
            self._rows, self._width = list(np.maximum(self._rows[::2], self._rows[1::2])), self._width * 2
        if self._hops % self._width:
            row = np.maximum(row, self._rows.pop())
        self._rows.append(row)
        self._hops += 1
        if heard.wake:
            self._wakes.append((heard.wake.word, moment.time + HOP_SECONDS, heard.wake.score))

    def save(self, thresholds: Mapping[str, float]) -> None:
        microphone, cleaned, played, reduction, *scores = np.array(self._rows).T
        times = (np.arange(len(microphone)) + 1) * self._width * HOP_SECONDS
        cancelled = bool((cleaned != microphone).any())
        count = 1 + len(thresholds) + cancelled
        figure = Figure(figsize=(12, 0.8 + 1.6 * count), layout="constrained")
        figure.suptitle(printable(self._title), parse_math=False)
        panels = figure.subplots(count, sharex=True)

        if played.max() > SILENT:
            panels[0].fill_between(times, SILENT, played, color=GREY, alpha=0.3, linewidth=0, label="playback")
        panels[0].plot(times, microphone, color=BLUE, linewidth=0.9, label="microphone")
        if cancelled:
            panels[0].plot(times, cleaned, color=GREEN, linewidth=0.9, label="echo removed")
            panels[-1].plot(times, reduction, color=GREEN, linewidth=0.9)
            panels[-1].set_ylabel("echo reduction (dB)")
        panels[0].set(ylabel="level (dBFS)", ylim=(SILENT, 0), xlim=(0, times[-1]))
        for panel, (word, threshold), values in zip(panels[1:], thresholds.items(), scores, strict=False):
            self._draw_word(panel, word, threshold, times, values)
        for panel in panels[: 1 + len(thresholds)]:
            panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        panels[-1].set_xlabel("seconds")
        try:
            figure.savefig(self._path)
        except OSError as error:
            raise MaxdError(f"cannot write {self._path}: {error.strerror}") from None

    def _draw_word(self, panel: Axes, word: str, threshold: float, times: np.ndarray, scores: Floats) -> None:
        panel.plot(times, scores, color=BLUE, linewidth=0.9)
        panel.axhline(threshold, color=GREY, linestyle="--", linewidth=1, label=f"threshold {threshold:g}")
        panel.set(ylim=(-0.03, 1.25), yticks=[0, 0.5, 1])
        panel.set_ylabel(printable(word), parse_math=False)
        wakes = [(time, score) for name, time, score in self._wakes if name == word]
        taken = np.array([time for time, _ in wakes])
        peaks = []
        for index in np.argsort(-scores)[: (scores >= NEAR * threshold).sum()]:
            if not (abs(taken - times[index]) < max(APART, self._width * HOP_SECONDS)).any():
                taken = np.append(taken, times[index])
                peaks.append((times[index], scores[index]))
        for label, points, colour, marker in (
            ("wake", wakes, GREEN, "o"),
            ("near miss", [peak for peak in peaks if peak[1] < threshold], ORANGE, "^"),
            ("held back", [peak for peak in peaks if peak[1] >= threshold], "black", "x"),
        ):
            if points:
                panel.plot(*zip(*points, strict=True), marker, color=colour, label=f"{label} ({len(points)})")
            for point in points if len(wakes) + len(peaks) <= LABELS else ():
                panel.annotate(f"{point[1]:.2f}", point, (0, 6), textcoords="offset points", ha="center", size=8)


def _level(samples: Floats | None) -> float:
    return SILENT if samples is None else float(10 * np.log10(np.mean(np.square(samples)) + 10 ** (SILENT / 10 - 1)))
