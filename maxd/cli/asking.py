"""Questions that a flag can answer instead. Without a terminal nothing is asked, and the missing flags are named."""

import sys
from collections.abc import Callable

import click

from maxd.cli.system import say
from maxd.common.text import printable
from maxd.errors import MaxdError


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


class Asker:
    def __init__(self, *, takes_defaults: bool) -> None:
        self.is_asking = has_terminal() and not takes_defaults
        self.has_asked = False
        self._takes_defaults = takes_defaults
        self._missing: list[str] = []
        self._typed: dict[str, str] = {}
        """By flag. A question that is asked again offers its last answer."""
        self.confirmed: dict[str, bool] = {}
        """Likewise."""

    def explain(self, *lines: str) -> None:
        """Opens a new topic, if there is someone to read it."""
        for line in ("", *lines) if self.is_asking else ():
            say(line)

    def ask[T](self, flag: str, question: str, default: str | None, read: Callable[[str], T]) -> T | None:
        """`read` turns the answer into a value, or raises with what is wrong. None means that the flag is missing."""
        if not self.is_asking:
            if default is None or not self._takes_defaults:
                self._missing.append(flag)
                return None
            return read(default)
        self.has_asked = True
        default = self._typed.get(flag, default)
        while True:
            try:
                self._typed[flag] = click.prompt(question, default and printable(default)).strip()
                return read(self._typed[flag])
            except MaxdError as error:
                say(f"  {error}")

    def confirm(self, flag: str, question: str, default: bool) -> bool:
        if self.is_asking:
            self.has_asked = True
            self.confirmed[flag] = click.confirm(question, self.confirmed.get(flag, default))
            return self.confirmed[flag]
        self._missing += [] if self._takes_defaults else [flag]
        return default

    def secret(self, question: str) -> str:
        """It is never required, so no flag is missing."""
        return str(click.prompt(question, "", hide_input=True, show_default=False)).strip() if self.is_asking else ""

    def finish(self) -> None:
        if self._missing:
            otherwise = "" if self._takes_defaults else "; or give --yes, which takes the default for each"
            raise MaxdError(f"nothing can be asked here, so give {', '.join(self._missing)}{otherwise}")
