"""Finds where the user begins and stops speaking.

A voice detector tells speech from other sound, and loudness tells the user from other talk in the room.
"""

import math
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass
from statistics import fmean

from maxd.sdk.voice import FRAME_BYTES, voice_detector

FRAME_SECONDS = 0.032
LEAD_IN_BYTES = 20 * FRAME_BYTES
SPEECH, STILL_SPEECH = 0.5, 0.35  # the detector's probabilities
SHORTEST_WORD, LAST_SYLLABLE, SHORT_COMMAND = 3, 8, 22  # frames
# Talk that stays under this share of the user's power is someone else's. The first bar is lower, as people call
# the wake word more loudly than they speak.
TO_BEGIN, TO_GO_ON = 10 ** (-15 / 10), 10 ** (-12 / 10)
SOFT_ENDING = 0.2  # seconds that such talk adds to a pause, since it may be the user trailing off
# Seconds that are added to a pause: in anything longer than a short command, or if the user seems not to have finished.
SENTENCE, HESITATION = 0.09, 0.35
FADED = 0.7  # of the user's power, at the end of a sentence
FALTER = 0.2  # seconds of silence inside a request that show a hesitant speaker


@dataclass(frozen=True)
class Endpointing:
    """In seconds."""

    patience: float = 5.0
    """How long the user may take to begin."""
    pause: float = 0.45
    """The silence that ends a short command. A sentence gets 0.09 s more, and someone who hesitates 0.35 s more."""
    longest: float = 13.0
    """Keep it under the policy's `listening` deadline."""


class Endpointer:
    """Cuts one user's utterances out of the microphone's sound, and remembers how loudly they speak."""

    def __init__(self, level: float | None = None) -> None:
        """`level` is that of their wake word, in dB. Without one, anyone may begin the first utterance."""
        self._power = 0.0 if level is None else 10 ** (level / 10)

    async def utterance(self, audio: AsyncIterable[bytes], limits: Endpointing) -> AsyncIterator[bytes]:
        """Holds audio back until speech begins, because recognisers make words out of silence."""
        progress, held, judged = _Progress(limits, self._power), bytearray(), 0
        async for chunk in audio:
            held += chunk
            while len(held) - judged >= FRAME_BYTES and not progress.over:
                progress.add(held[judged : judged + FRAME_BYTES])
                judged += FRAME_BYTES
            if progress.begun and judged:
                self._power = progress.user_power
                yield bytes(held[:judged])
            done = judged if progress.begun else max(0, judged - LEAD_IN_BYTES)
            del held[:done]
            judged -= done
            if progress.over:
                return


class _Progress:
    """How far an utterance has come. Powers are mean squares, where full scale is 1."""

    def __init__(self, limits: Endpointing, user_power: float) -> None:
        self.begun = False
        self.user_power = user_power
        self._limits, self._detector = limits, voice_detector()
        self._recent: deque[float] = deque(maxlen=SHORTEST_WORD)
        self._spoken: list[float] = []  # the power of each frame of the user's speech
        self._elapsed = self._since_talk = self._since_user = 0.0
        self._faltered = False

    def add(self, frame: bytearray) -> None:
        self._elapsed += FRAME_SECONDS
        self._recent.append((math.hypot(*memoryview(frame).cast("h")) / 32768) ** 2 / (FRAME_BYTES // 2))
        talk = self._detector(frame) >= (STILL_SPEECH if self.begun else SPEECH)
        share = TO_GO_ON if len(self._spoken) >= LAST_SYLLABLE else TO_BEGIN
        if talk and fmean(self._recent) >= share * self.user_power:
            self._faltered |= self.begun and self._since_talk >= FALTER
            self._spoken.append(self._recent[-1])
            self._since_user = 0.0
            self.begun = len(self._spoken) >= SHORTEST_WORD
            if len(self._spoken) >= LAST_SYLLABLE:  # a request may be louder or softer than its wake word
                self.user_power = fmean(self._spoken)
        else:
            self._since_user += FRAME_SECONDS
            if not self.begun:
                self._spoken.clear()
        self._since_talk = 0.0 if talk else self._since_talk + FRAME_SECONDS

    @property
    def over(self) -> bool:
        if self._elapsed >= self._limits.longest:
            return True
        if not self.begun:
            return self._elapsed >= self._limits.patience and not self._spoken
        # A voice fades at the end of a sentence, and does not where it breaks off.
        last = self._spoken[-LAST_SYLLABLE:]
        broke_off = len(self._spoken) > 2 * LAST_SYLLABLE and fmean(last) > FADED * self.user_power
        usual = SENTENCE if len(self._spoken) > SHORT_COMMAND else 0
        pause = self._limits.pause + (HESITATION if broke_off or self._faltered else usual)
        return self._since_talk >= pause or self._since_user >= max(pause, self._limits.pause + SOFT_ENDING)
