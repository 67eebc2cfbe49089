"""Finds what keeps a device from hearing or speaking, and says how to mend it. `docs/doctor.md` is the manual."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "warning", "fault", "skipped"]
    area: str
    text: str
    fix: str = ""
