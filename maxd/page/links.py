"""A link that pairs one browser. Whoever can write into the page's folder can make one, and so only root can."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path

from maxd.common.files import write_atomically
from maxd.page.browsers import hash_of

FILE, SECONDS = "link", 900


def make(folder: Path, now: Callable[[], float] = time.time) -> str:
    """Returns what follows the page's address. It replaces any earlier link."""
    secret = secrets.token_urlsafe(18)
    write_atomically(folder / FILE, f"{hash_of(secret)} {now()}".encode(), 0o644)
    return f"/#pair={secret}"


def is_unused(folder: Path) -> bool:
    return (folder / FILE).exists()


def use(folder: Path, secret: str, now: Callable[[], float] = time.time) -> bool:
    try:
        expected, made = (folder / FILE).read_text().split()
        if not secrets.compare_digest(expected, hash_of(secret)) or abs(now() - float(made)) > SECONDS:
            return False
        (folder / FILE).unlink()
    except OSError, ValueError:
        return False
    return True
