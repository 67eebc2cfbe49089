"""Refuses an agent that could not start: for its arguments, or for want of a library, a program or speech."""

import json
import os
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from maxd.errors import MaxdError
from maxd.install import command, rehearsal, unprivileged
from maxd.install import system as at
from maxd.install.agents import InstalledAgent
from maxd.install.rehearsal import Outcome, Start
from maxd.install.speech import HOW_TO_GET
from maxd.install.system import System

PATIENCE = 600  # seconds; a small board, or one that is emulated, takes long over the imports


class Candidate(NamedTuple):
    id: str
    words: Sequence[str]
    environment: dict[str, str]
    readable: Sequence[Path] = ()


def check(system: System, candidates: Sequence[Candidate], speech: Collection[str], coming: Collection[str]) -> None:
    """`speech` is what the device will have of stt and tts, and `coming` the programs that will be installed."""
    for candidate in candidates:
        if interpreter := _missing_interpreter(system, Path(candidate.words[0])):
            raise MaxdError(f"{candidate.id} cannot start: its first line names {interpreter}, which is not installed")
    for each in candidates:
        outcome = _rehearse(system, each) if _is_rehearsed(Path(each.words[0])) else {}
        if fault := _fault(system, each.id, outcome, speech, coming):
            raise MaxdError(f"{each.id} cannot start: {fault}")


def _fault(system: System, id: str, outcome: Outcome, speech: Collection[str], coming: Collection[str]) -> str:
    if outcome.get("id", id) != id:
        return f"it would register as {outcome['id']}: add --id {id} to its command"
    if not set(outcome.get("speech", [])) <= set(speech):
        return f"it has nothing to recognise and speak with: {HOW_TO_GET}, or name servers with sudo maxd speech"
    for name in outcome.get("programs", []):
        if name not in coming and not command.find_program(system, name.removeprefix(_prefix(system))):
            return f"there is no program {name.removeprefix(_prefix(system))}: install it first"
    return outcome.get("fault", "").replace(f"{_prefix(system)}/", "/")


def _is_rehearsed(program: Path) -> bool:
    return program.parent == at.PROGRAM / "bin" and program.name.startswith(("maxd-", "python"))


def _missing_interpreter(system: System, program: Path) -> str:
    here = system.root / program.relative_to("/")
    if program.parent == at.PROGRAM / "bin" or here.is_symlink():
        return ""
    with here.open("rb") as file:
        first = os.fsdecode(file.readline(256))
    words = [word for word in first[2:].split() if word[0] != "-" and "=" not in word] if first[:2] == "#!" else []
    needed = words[:2] if words and Path(words[0]).name == "env" else words[:1]
    return next((name for name in needed if not command.find_program(system, name)), "")


def _rehearse(system: System, candidate: Candidate) -> Outcome:
    """It reads files that anybody may have made, such as music. So it has one agent's rights and secrets at most."""
    script = f"{Path(rehearsal.__file__).read_text()}\nmain({json.dumps(_start(system, candidate))!r})\n"
    user, line = InstalledAgent(system, candidate.id).user, [str(system / at.PROGRAM / "bin/python"), "-IB", "-"]
    try:
        result = unprivileged.run(system, user, line, readable=candidate.readable, given=script, seconds=PATIENCE)
    except subprocess.TimeoutExpired:
        return {"fault": f"it did not get ready within {PATIENCE} s"}
    except unprivileged.OutOfReach:
        return {}
    except OSError:
        if system.is_image:  # it is another processor's, or its Python is a link that works only inside it
            return {}
        raise
    try:
        return TypeAdapter(Outcome).validate_python(json.loads(result.stdout))
    except json.JSONDecodeError, ValidationError:
        why = " ".join(result.stderr.splitlines()[-1:]) or f"it ended with status {result.returncode}"
        return {"fault": f"maxd's Python does not run: {why}"}


def _start(system: System, candidate: Candidate) -> Start:
    def seen_from_here(word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        return option + equals + _prefix(system) + value if value.startswith("/") else word

    home = system / (at.AGENT_STATE / candidate.id)
    words = list(map(seen_from_here, candidate.words))
    return {"words": words, "environment": candidate.environment, "folder": str(home)}


def _prefix(system: System) -> str:
    return str(system.root) if system.is_image else ""
