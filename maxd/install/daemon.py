"""Installs, upgrades and uninstalls the daemon and its services."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from maxd import models
from maxd.errors import MaxdError
from maxd.install import boards, moving, page, speech, storage
from maxd.install import system as at
from maxd.install.agents import installed_agents
from maxd.install.program import install_program
from maxd.install.recipes import recipes
from maxd.install.system import DATA, System, delete, run, users_folder

SERVICES = ("maxd.service", "maxd-speech.service", "maxd-panel.service")
METRICS_TIMER = "maxd-metrics.timer"  # only the integrator enables it
AGENTS = "maxd-agent@*.service"
LAUNCHER = f"""#!/bin/sh
# Written by maxd install.
export MAXD_MODELS="${{MAXD_MODELS:-{at.MODELS}}}"
exec {at.PROGRAM}/bin/maxd "$@"
"""


def settings() -> list[Path]:
    """What only a purge deletes, beside the agents and the state."""
    players = [file for recipe in recipes().values() for file in recipe.files]
    return [at.POLICY.parent, at.SHARE, speech.DROP_IN.parent, *players, *page.SETTINGS]


def shipped_files() -> dict[Path, Path]:
    """The source of each, by its place."""
    source = DATA / "systemd"
    return {
        **{at.UNITS / name: source / name for name in moving.unit_names()},
        **{at.UDEV_RULES / rules.name: rules for rules in (DATA / "hardware").glob("*.rules")},
        at.POLICY.with_suffix(".schema.json"): DATA / "config/policy.schema.json",
        at.USERS / "maxd.conf": source / "sysusers.conf",
        at.BUS_RULES / "org.maxd.Manager1.conf": source / "org.maxd.Manager1.conf",
        at.ACTIVATION / "org.maxd.Manager1.service": source / "org.maxd.Manager1.service",
    }


def install(system: System, say: Callable[[str], None], *, with_models: bool, with_speech: bool | None) -> None:
    _refuse_beside_package(system, "apt upgrades it, and the package maxd-speech has the speech service")
    if with_speech is None:  # the service takes more memory than a small board has, so only for one who has run it
        with_speech = bool(_own_models(at.SPEECH_MODELS, "MAXD_SPEECH_MODELS"))
    is_first = not (system / at.UNITS / SERVICES[0]).exists() and not moving.links_to_units(system, at.PACKAGED)
    install_program(system, say)
    moving.move_over(system, at.PACKAGED, at.LOCAL, say)
    if launcher_is_ours(system):
        system.write(at.LAUNCHER, LAUNCHER, 0o755)
    for place, source in shipped_files().items():
        system.copy(source, place)
    if os.path.lexists(system / at.POLICY):
        say(f"Keeping {at.POLICY}")
    set_up(system, at.USERS, is_first=is_first)
    missing = []
    if with_models and not _get_models(system, at.MODELS, "MAXD_MODELS", "maxd", "models", "fetch"):
        missing.append("wake word")
    if not with_models and not _get_front_end(system):
        say("The word stop needs the front end, which is missing: run sudo maxd models fetch --commercial")
    if with_speech and not get_speech(system):
        missing.append("speech")
    if system.is_running:
        restart(system, is_first=is_first)
    if earlier := [agent.id for agent in installed_agents(system) if agent.installed().has_network is None]:
        say(f"These agents run as before: {', '.join(earlier)}. For today's defaults: sudo maxd agent add ID")
    if missing:
        raise MaxdError(f"maxd is installed, but not its {' and '.join(missing)} models: mend that, and run this again")


def set_up(system: System, users: Path, *, is_first: bool) -> None:
    """What a device needs once the shipped files are in place. `users` is the folder that has maxd's sysusers file."""
    system.create_users(users / "maxd.conf")
    storage.make_mount_points(system)
    for agent in installed_agents(system):
        agent.lay_down()
    if not os.path.lexists(system / at.POLICY):
        system.copy(DATA / "config/policy.yaml", at.POLICY)
    (system / at.MODELS).mkdir(parents=True, exist_ok=True)
    if is_first:  # an upgrade leaves disabled what the integrator disabled
        system.enable(*SERVICES)


def stop(system: System) -> None:
    """Afterwards the bus starts no agent."""
    system.stop(*SERVICES, AGENTS, METRICS_TIMER, *page.UNITS, storage.SERVICE)
    for agent in installed_agents(system):
        agent.leave_the_bus()


def uninstall(system: System, *, purge: bool) -> None:
    if not system.root.is_dir():
        raise MaxdError(f"there is no image {system.root}")
    _refuse_beside_package(system, f"remove it with sudo apt {'purge' if purge else 'remove'} maxd")
    if purge:
        boards.set_up_board(system, None)
    stop(system)
    for agent in installed_agents(system) if purge else []:
        agent.take_away()
    if purge:
        for folder in list((system / at.OWN_UNITS).glob("maxd-agent@?*.service.d")):
            delete(folder)
    if (system / at.UNITS / SERVICES[0]).exists():
        system.enable(*SERVICES, enabled=False)
    system.remove(at.OWN_UNITS / "timers.target.wants" / METRICS_TIMER, page.STARTED_AT_BOOT, *page.SETTINGS_FILES)
    system.remove(*shipped_files(), *([at.LAUNCHER] if launcher_is_ours(system) else []))
    if purge:
        storage.purge(system)
        system.remove(*settings())
    system.take_up_changes()
    system.remove(at.PROGRAM)  # last: it may be what is running


def _refuse_beside_package(system: System, instead: str) -> None:
    if system.has_package():
        raise MaxdError(f"maxd is installed here as a Debian package: {instead}")
    if at.LAYOUT == at.PACKAGED:
        raise MaxdError("this maxd is a Debian package: use apt in the image, or a maxd from pip")


def launcher_is_ours(system: System) -> bool:
    """pip and pipx can put the user's own maxd there."""
    launcher = system / at.LOCAL.launcher
    return not launcher.is_symlink() and (not launcher.exists() or b"maxd install" in launcher.read_bytes())


def _own_models(place: Path, variable: str) -> dict[Path, Path]:
    """The files that the user has fetched, by their place on the device."""
    own = Path(os.environ.get(variable) or users_folder(place))
    names = (file.relative_to(own) for file in own.rglob("*") if file.is_file())
    return {place / name: own / name for name in names if not any(part[0] == "." for part in name.parts)}


def _get_models(system: System, place: Path, variable: str, *fetch: str) -> bool:
    """Takes those that the user has already, so that a device needs no network, and fetches the rest."""
    for target, source in _own_models(place, variable).items():
        if not (system / target).exists():
            system.copy(source, target)
    return _fetch(system / place, variable, *fetch)


def get_speech(system: System) -> bool:
    return _get_models(system, at.SPEECH_MODELS, "MAXD_SPEECH_MODELS", "maxd_agents.speech", "--fetch")


def _get_front_end(system: System) -> bool:
    """Trained phrases and most models of the user's own need it. It is free for commercial use."""
    place = at.MODELS / models.FRONT_END
    if not (system / place).exists() and (own := _own_models(at.MODELS, "MAXD_MODELS").get(place)):
        system.copy(own, place)
    fetch = "maxd", "models", "fetch", "--commercial", "--router=none"
    return (system / place).exists() or _fetch(system / at.MODELS, "MAXD_MODELS", *fetch)


def _fetch(folder: Path, variable: str, *command: str) -> bool:
    line = [sys.executable, "-BP", "-m", *command]
    return not subprocess.run(line, env=os.environ | {variable: str(folder)}).returncode


def restart(system: System, *, is_first: bool) -> None:
    system.take_up_changes()
    if shutil.which("udevadm") and Path("/run/udev/control").exists():
        run("udevadm", "control", "--reload")
        run("udevadm", "trigger", *(f"--subsystem-match={kind}" for kind in ("gpio", "spidev", "input", "usb")))
    system.systemctl("try-restart", *SERVICES[1:], page.SERVICE, AGENTS)
    if page.is_on(system):
        system.systemctl("start", page.SOCKET)
    is_wanted = is_first or not subprocess.run(["systemctl", "is-enabled", "--quiet", SERVICES[0]]).returncode
    try:
        system.systemctl("restart" if is_wanted else "try-restart", SERVICES[0])
    except MaxdError:
        why = run("systemctl", "show", "--value", "--property=StatusText", SERVICES[0]).strip()
        raise MaxdError(f"maxd is installed, but did not start: {why or 'see journalctl -u maxd'}") from None
