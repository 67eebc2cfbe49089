"""What the Debian package does on the device. Its maintainer scripts run this module."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from maxd.common.text import printable
from maxd.errors import MaxdError
from maxd.install import daemon, mounts, moving, old_copy, storage
from maxd.install import system as at
from maxd.install.agents import installed_agents
from maxd.install.system import LOCAL, PACKAGED, System

VENDOR_FOLDERS = {
    at.UNITS: PACKAGED.units,
    at.USERS: Path("/usr/lib/sysusers.d"),
    at.UDEV_RULES: Path("/usr/lib/udev/rules.d"),
    at.BUS_RULES: Path("/usr/share/dbus-1/system.d"),
    at.ACTIVATION: Path("/usr/share/dbus-1/system-services"),
}
"""Where a package has what `maxd install` puts into the administrator's folders."""
KEPT = Path("/var/lib/maxd-kept")
"""While the package is removed, this lists what debian/maxd.postrm deletes on a purge."""
START_POLICY = Path("/usr/sbin/policy-rc.d")


def packaged_files() -> dict[Path, Path]:
    """The source of each shipped file that is in the package, by its place. `configure` writes the others."""
    files = daemon.shipped_files().items()
    return {VENDOR_FOLDERS[place.parent] / place.name: file for place, file in files if place.parent in VENDOR_FOLDERS}


def configure(system: System, say: Callable[[str], None], *, is_first: bool) -> None:
    """Runs after any of the packages was installed, upgraded, downgraded or removed."""
    own_units = [unit for name in moving.unit_names() if (unit := system / LOCAL.units / name).is_file()]
    is_first = is_first and not own_units
    used_old_copy = moving.files_that_name(system, LOCAL.program)
    moving.move_over(system, LOCAL, PACKAGED, say)
    _link_models(system)
    old_copy.settle_speech(system)
    system.remove(KEPT)
    for place, source in _written_files().items():
        system.copy(source, place)
    daemon.set_up(system, VENDOR_FOLDERS[at.USERS], is_first=is_first)
    if own_units:
        _remove_own_install(system, own_units, say)
    elif used_old_copy and not moving.files_that_name(system, LOCAL.program):
        _remove_old_copy(system, say)
    old_copy.name_missing_packages(system, say)
    if _may_start(system):
        try:
            daemon.restart(system, is_first=is_first)
        except MaxdError as error:  # a bad policy must not leave apt stuck
            say(str(error))
    if is_first:
        say("maxd is installed. Next: sudo maxd init")


def remove(system: System) -> None:
    """Which units are enabled is remembered, as for any Debian package. A purge comes when the program has gone."""
    daemon.stop(system)
    mounts.unmount(system)
    state = [base / name for base in {system.state_folder, at.DEFAULT_STATE_FOLDER} for name in storage.NAMES]
    kept = [*daemon.settings(), PACKAGED.share, *state, at.STORAGE_DROP_IN.parent]
    kept += [LOCAL.share] if (system / LOCAL.share).is_symlink() else []  # left by the move to the package
    system.write(KEPT, "".join(f"{place}\0" for place in kept))
    _unlink_models(system)
    system.remove(*_written_files(), old_copy.SPEECH_DROP_IN)


def _written_files() -> dict[Path, Path]:
    return {place: source for place, source in daemon.shipped_files().items() if place.parent not in VENDOR_FOLDERS}


def _link_models(system: System) -> None:
    """The device's folder has the user's models, and a link for each packaged one that the user has not replaced."""
    _unlink_models(system)
    packaged = system / at.PACKAGED_MODELS
    for file in packaged.rglob("*"):
        link = system / PACKAGED.share / file.relative_to(packaged)
        if file.is_file() and not os.path.lexists(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(at.PACKAGED_MODELS / file.relative_to(packaged))


def _unlink_models(system: System) -> None:
    share = (system / PACKAGED.share).resolve()
    for folder, _, names in share.walk(top_down=False):
        for link in (folder / name for name in names):
            if link.is_symlink() and link.readlink().is_relative_to(at.PACKAGED_MODELS):
                link.unlink()
        if folder != share:
            with contextlib.suppress(OSError):  # it is not empty
                folder.rmdir()


def _remove_own_install(system: System, units: list[Path], say: Callable[[str], None]) -> None:
    """Its files would hide the package's. The units go last, since they are the sign that there is work to do."""
    system.remove(*(place for place in daemon.shipped_files() if place.parent in VENDOR_FOLDERS.keys() - {at.UNITS}))
    if daemon.launcher_is_ours(system):
        system.remove(LOCAL.launcher)
    else:
        say(f"{LOCAL.launcher} is your own, and hides {PACKAGED.launcher}: uninstall it with pip or pipx.")
    _remove_old_copy(system, say)
    for unit in units:
        unit.unlink()
    say(
        "The package has taken over from maxd install, with the policy, the agents, the models and all that was stored."
    )


def _remove_old_copy(system: System, say: Callable[[str], None]) -> None:
    """A script can name the copy's Python in its first line, so any program that is not maxd's may need the copy."""
    others = [
        each.id for each in installed_agents(system) if not each.installed().line.startswith(f"{PACKAGED.program}/")
    ]
    if users := others or moving.files_that_name(system, LOCAL.program):
        say(
            f"{LOCAL.program} stays, with its Python packages, so that these run as before: "
            f"{', '.join(map(str, users))}. Delete it once nothing needs it."
        )
    else:
        system.remove(LOCAL.program)


def _may_start(system: System) -> bool:
    """Those who build images forbid it with Debian's policy-rc.d, which then ends with 101."""
    if not system.is_running:
        return False
    return not os.access(START_POLICY, os.X_OK) or subprocess.call([START_POLICY, daemon.SERVICES[0], "restart"]) != 101


def main(action: str, earlier_version: str = "") -> None:
    os.umask(0o022)
    try:
        system = System(Path("/"))
        if action == "remove":
            remove(system)
        else:
            configure(system, lambda line: print(printable(line)), is_first=not earlier_version)
    except (MaxdError, OSError) as error:
        sys.exit(f"maxd: {printable(error)}")


if __name__ == "__main__":
    main(*sys.argv[1:3])
