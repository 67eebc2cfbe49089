"""The daemon's own short sounds."""

import numpy as np

from maxd.audio.devices import Block
from maxd.audio.messages import Cue

NOTES = {  # each note's pitch in Hz and length in seconds
    Cue.WAKE: [(880, 0.07), (1320, 0.11)],
    Cue.FAILURE: [(392, 0.11), (262, 0.19)],
    Cue.ALERT: [(1047, 0.12), (0, 0.08), (1047, 0.12)],
}
LEVEL = 0.25


def render(cue: Cue, rate: int) -> Block:
    notes = []
    for pitch, seconds in NOTES[cue]:
        t = np.arange(round(seconds * rate)) / rate
        notes.append(LEVEL * np.sin(2 * np.pi * pitch * t) * np.sin(np.pi * t / seconds))
    return np.concatenate(notes).astype(np.float32)[:, None]
