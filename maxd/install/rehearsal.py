"""Finds what would keep an agent from starting. The device's own interpreter runs this file, so its libraries count.

It gets this text on standard input, followed by a call of `main`, and never runs it as root. A bundled agent is built
from its arguments, up to the moment at which it would connect. Nobody else's code is run: it is only read.
"""

import ast
import contextlib
import json
import os
import sys
import tempfile
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn, TypedDict


class Start(TypedDict):
    words: list[str]
    environment: dict[str, str]
    folder: str


class Outcome(TypedDict, total=False):
    fault: str
    id: str
    speech: list[str]
    """Of stt and tts, those for which it needs the device's speech service."""
    programs: list[str]
    """Those that it runs."""


class WouldConnect(BaseException):
    pass


def rehearse(start: Start) -> Outcome:
    program, *arguments = start["words"]
    bundled = distribution("maxd").entry_points.select(group="console_scripts", name=Path(program).name)
    os.environ |= start["environment"]
    with contextlib.chdir(start["folder"]):
        for entry in bundled:
            return _build(import_module(entry.module), entry.attr, arguments)
        return _read_python(arguments) if Path(program).name.startswith("python") else {}


def _build(module: Any, name: str, arguments: list[str]) -> Outcome:
    import click

    from maxd.sdk import Agent

    def stop(agent: Agent, *_: object) -> NoReturn:
        raise WouldConnect(agent.id)

    command = getattr(module, name)
    if not isinstance(command, click.Command):
        return {}
    Agent.run = stop  # type: ignore[assignment]
    try:
        with command.make_context(None, arguments) as context:
            given = context.params
            if getattr(module, "Agent", None) is not Agent:
                return {}
            # The agent itself may be running, and hold its port.
            given |= {key: value for key, value in {"host": "127.0.0.1", "port": 0}.items() if key in given}
            command.invoke(context)
    except WouldConnect as ready:
        speech = [kind for kind in ("stt", "tts") if not (given.get(kind, True) or os.getenv(f"MAXD_{kind.upper()}"))]
        commands = [given.get("command"), *given.get("companions", ())]
        return {"id": ready.args[0], "speech": speech, "programs": [words[0] for words in commands if words]}
    except click.ClickException as error:
        return {"fault": error.format_message()}
    except click.exceptions.Exit:
        pass
    return {"fault": "with those arguments it ends at once"}


def _read_python(arguments: list[str]) -> Outcome:
    """Looks for what `python -m MODULE` names, or what `python FILE` imports at its top."""
    match arguments:
        case ["-m", module, *_]:
            modules, folder = [module], "."
        case [script, *_] if not script.startswith("-"):
            modules, folder = [], str(Path(script).resolve().parent)
            for statement in ast.parse(Path(script).read_bytes(), script).body if not Path(script).is_dir() else []:
                if isinstance(statement, ast.Import):
                    modules += [alias.name for alias in statement.names]
                elif isinstance(statement, ast.ImportFrom) and not statement.level:
                    modules.append(statement.module or "")
                elif "sys.path" in ast.unparse(statement):  # from here on, imports may come from anywhere
                    break
        case _:
            return {}
    folders = [folder, *filter(None, os.environ.get("PYTHONPATH", "").split(":"))]
    for name in (module.partition(".")[0] for module in modules):
        if not find_spec(name) and not PathFinder.find_spec(name, folders):
            return {"fault": f"it needs the library {name}, which {sys.executable} does not have"}
    return {}


def _outcome(start: Start) -> Outcome:
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(sys.stderr):
            os.environ |= dict.fromkeys(["STATE_DIRECTORY", "XDG_RUNTIME_DIR", "HOME"], scratch)
            return rehearse({**start, "folder": start["folder"] if os.access(start["folder"], os.X_OK) else scratch})
    except ModuleNotFoundError as error:
        from maxd.common.extras import missing_package

        return {"fault": missing_package((error.name or "").partition(".")[0]) or f"{error.name} is not installed"}
    except Exception as error:
        return {"fault": str(error) or type(error).__name__}


def main(start: str) -> None:
    """Takes a `Start` and prints an `Outcome`, both as JSON."""
    json.dump(_outcome(json.loads(start)), sys.stdout)
