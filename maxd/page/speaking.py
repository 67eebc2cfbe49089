"""Says a pairing code. The digits are recordings, so no speech service is needed, and none learns the code."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from maxd.common.decoding import SoundReader
from maxd.language.library import primary
from maxd.sdk import announcement

VOICES = Path(__file__).with_name("voice")
RATE, SLOT_SECONDS = 16000, 0.9  # every digit takes as long, so that the length of the sound tells nothing
SLOT = 2 * round(RATE * SLOT_SECONDS)  # bytes
LONGEST_SECONDS = 40


def sound_of(code: str, language: str) -> bytes:
    """The code twice, and then a silence in which the room's echo dies away."""
    file = VOICES / f"{primary(language)}.ogg"
    with SoundReader(file if file.exists() else VOICES / "en.ogg") as reader:
        recording = b"".join(reader.pcm(RATE, 1))
    digits = b"".join(recording[int(digit) * SLOT :][:SLOT] for digit in code)
    return bytes(SLOT).join([recording[10 * SLOT :], digits, digits, bytes(2 * SLOT)])


async def say_code(bus: str, code: str, language: str, began: Callable[[], object]) -> None:
    """Raises unless it was said to its end, with no agent listening."""
    sound = await asyncio.to_thread(sound_of, code, language)
    async with asyncio.timeout(LONGEST_SECONDS), announcement(bus, secret=True) as (_, activity):
        # Whatever has come in front of it must be able to hear the user.
        activity.on_focus = lambda: activity.end("interrupted") if activity.focus != "foreground" else None
        began()
        await activity.play(sound, RATE)
