"""An agent's `.env` file, which systemd reads for it. Only root may."""

import re
from urllib.parse import quote, unquote

from maxd.errors import MaxdError

MODE = 0o600
ASSIGNMENT = re.compile(r"^[ \t]*(\w+)[ \t]*=[ \t]*(.*?)[ \t\r]*$", re.MULTILINE)


def variables_in(text: str) -> dict[str, str]:
    return {name: re.sub(r"""^(["'])(.*)\1$""", r"\2", value) for name, value in ASSIGNMENT.findall(text)}


def with_secret(text: str, name: str, value: str) -> str:
    """An empty value takes it out. The other lines stay."""
    check_key(value)
    if variables_in(text).get(name, "") == value:
        return text
    others = [line for line in text.splitlines() if name not in variables_in(line)]
    return "".join(f"{line}\n" for line in [*others, *[f"{name}='{value}'"] * bool(value)])


def with_server_of(text: str, name: str, url: str) -> str:
    """Notes which server the key `name` is for, while no agent's command says so. An empty `url` takes the note out."""
    server = quote("/".join(url.split("/")[:3]), safe=":/") if name in variables_in(text) else ""
    return with_secret(text, f"{name}_IS_FOR", server)


def server_of(text: str, name: str) -> str:
    return unquote(variables_in(text).get(f"{name}_IS_FOR", ""))


def check_key(value: str) -> str:
    if not re.fullmatch(r"[!-&(-~]{0,8192}", value):  # between single quotes, systemd takes all of these as they are
        raise MaxdError("expected the key alone, as one word of ASCII with no apostrophe")
    return value
