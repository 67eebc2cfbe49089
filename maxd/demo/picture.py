"""The timeline as a picture, over the level of what the speaker played."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from maxd.demo.director import levels
from maxd.demo.timeline import USER, WAITING, Span, Timeline, noun
from maxd.testing import Recording

INK, FAINT = "#1f2933", "#e4e7eb"
COLOURS = {
    "listening": "#2f80ed",
    "thinking": "#9b51e0",
    "speaking": "#f2994a",
    WAITING: "#cbd2d9",
    "playing": "#219653",
    "ringing": "#f2c94c",
    "ducked": "#c5d6cc",
    "paused": "#7b8794",
}
FLOOR_DB, WINDOW = -60, 0.04


def draw(timeline: Timeline, recording: Recording, path: Path) -> None:
    end = timeline.clock()
    spans = [span for span in timeline.spans if span.who == USER or span.label in COLOURS]
    order = [USER, *(span.who for span in spans)]
    lanes = sorted({(s.who, s.kind) for s in spans}, key=lambda lane: (order.index(lane[0]), lane[1] != "dialog"))
    figure = Figure(figsize=(13, 3.2 + 0.45 * len(lanes)))
    figure.set_layout_engine("constrained", w_pad=0.15, h_pad=0.08)
    figure.suptitle("Agents sharing one speaker", x=0.01, ha="left", color=INK, size=14, weight="bold")
    claims, sound = figure.subplots(2, sharex=True, height_ratios=[0.45 * len(lanes) + 0.7, 1.7])
    for span in spans:
        _bar(claims, span, lanes.index((span.who, span.kind)), end)
    claims.set_yticks(range(len(lanes)), [who if who == USER else f"{who}: {noun(kind)}" for who, kind in lanes])
    claims.set_ylim(len(lanes) - 0.4, -1.75)

    heard = levels(recording, window=WINDOW)
    sound.fill_between(np.arange(len(heard)) * WINDOW, FLOOR_DB, heard.clip(FLOOR_DB), color="#52606d", linewidth=0)
    sound.set(xlim=(-0.5, end), ylim=(FLOOR_DB, -5), xlabel="seconds", ylabel="speaker, dBFS")
    for axes in (claims, sound):
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, colors=INK)
        axes.grid(axis="x", color=FAINT)
        axes.set_axisbelow(True)
    for time, name in timeline.marks:
        claims.vlines(time, 0.4, len(lanes), color="#d64545", linewidth=1.2)
        sound.axvline(time, color="#d64545", linewidth=1.2)
        sound.text(time + 0.15, -6, name, color="#d64545", va="top", size=9)
    shown = {span.label for span in spans}
    keys = [Patch(color=colour, label=label) for label, colour in COLOURS.items() if label in shown]
    figure.legend(handles=keys, loc="upper right", ncols=len(COLOURS), frameon=False)
    figure.savefig(path, dpi=110)


def _bar(axes: Axes, span: Span, lane: int, end: float) -> None:
    length, said = (span.end or end) - span.start, span.who == USER
    height = 0.3 if said or span.label == WAITING else 0.66
    axes.barh(lane, length, height, span.start, color=INK if said else COLOURS[span.label])
    if said:
        words = textwrap.fill(f"\u201c{span.label}\u201d", 13)
        axes.text(span.start + length / 2, lane - 0.3, words, ha="center", va="bottom", size=9, color=INK)
