"""The program that `maxd install` copied, once the Debian package has taken over.

It has every library, and the package `maxd` has not. So a bundled program runs from the old copy until the package
with its libraries is installed, and the old copy stays for as long as anything runs from it.
"""

from collections.abc import Callable
from pathlib import Path

from maxd.install import command, speech
from maxd.install import system as at
from maxd.install.agents import installed_agents
from maxd.install.interpreter import SITE_PACKAGES
from maxd.install.system import LOCAL, PACKAGED, System

SIGNS = {"maxd-agents": "wyoming", "maxd-bridges": "noise", "maxd-onnx": "onnxruntime", "maxd-speech": "piper"}
"""A library that shows that each package is installed."""
PACKAGE_OF = {
    "maxd": "maxd",
    "maxd-programs": "maxd",
    **dict.fromkeys(
        ["maxd-host", "maxd-music", "maxd-timer", "maxd-player", "maxd-shop", "maxd-payment"], "maxd-agents"
    ),
    **dict.fromkeys(["maxd-chat", "maxd-homeassistant", "maxd-openfloor"], "maxd-bridges"),
    "maxd-speech": "maxd-speech",
}
"""The package with each program's libraries. No package has those of any other program."""
SPEECH_DROP_IN = speech.DROP_IN.with_name("old-copy.conf")
SPEECH_FROM_OLD_COPY = f"""# Written by the package maxd, until the speech service's libraries are installed.
[Service]
ExecStart=
ExecStart={LOCAL.program}/bin/maxd-speech --models {PACKAGED.share}/speech
"""


def is_replaced(system: System, program: str) -> bool:
    """Whether the packages that are installed can run that program."""
    return program in PACKAGE_OF and _is_installed(system, PACKAGE_OF[program])


def settle_speech(system: System) -> None:
    if _speech_lacks(system) and (system / LOCAL.program / "bin/maxd-speech").exists():
        system.write(SPEECH_DROP_IN, SPEECH_FROM_OLD_COPY)
    else:
        system.remove(SPEECH_DROP_IN)


def name_missing_packages(system: System, say: Callable[[str], None]) -> None:
    waiting = {}
    for agent in installed_agents(system):
        program = Path(next(iter(command.words_in(system.read(agent.drop_in))), ""))
        if program.parent == LOCAL.program / "bin" and program.name in PACKAGE_OF:
            waiting[agent.id] = PACKAGE_OF[program.name]
    if (system / SPEECH_DROP_IN).exists():
        waiting["the speech service"] = _speech_lacks(system)
    if waiting:
        say(
            f"These still run from {LOCAL.program}, which gets no upgrades: {', '.join(waiting)}. "
            f"They move over by themselves when you install {', '.join(sorted(set(waiting.values())))}."
        )
    if (system / PACKAGED.share / "models/routing").is_dir() and not _is_installed(system, "maxd-onnx"):
        say("The model that chooses an agent for a request is not used until you install maxd-onnx.")


def _is_installed(system: System, package: str) -> bool:
    return package == "maxd" or (system / PACKAGED.program / SITE_PACKAGES / SIGNS[package]).is_dir()


def _speech_lacks(system: System) -> str:
    """The package that it needs and does not have, if any. Forwarding to other servers needs no models."""
    forwarded = speech.named_in(system.read(at.SPEECH_SERVERS)).keys() & {"stt", "tts"}
    uses_models = len(forwarded) < 2 and any((system / PACKAGED.share / "speech").glob("*"))
    package = "maxd-speech" if uses_models else "maxd-agents" if forwarded else "maxd"
    return "" if _is_installed(system, package) else package
