"""Where everything goes, and the system that it goes on: this one, or an image of one."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from maxd.common.extras import IS_PACKAGED, PACKAGED_PROGRAM
from maxd.common.files import nearest_existing, write_atomically
from maxd.errors import MaxdError

DATA = Path(str(files("maxd") / "data"))


class Layout(NamedTuple):
    """The places that differ between `maxd install` and the Debian package, which may not use /usr/local."""

    program: Path
    launcher: Path
    share: Path
    units: Path

    def adapt(self, text: str) -> str:
        """The shipped units name the places of `maxd install`."""
        return text.replace(str(LOCAL.program), str(self.program)).replace(str(LOCAL.share), str(self.share))


LOCAL = Layout(
    Path("/usr/local/lib/maxd"),
    Path("/usr/local/bin/maxd"),
    Path("/usr/local/share/maxd"),
    Path("/usr/local/lib/systemd/system"),
)
PACKAGED = Layout(
    PACKAGED_PROGRAM, Path("/usr/bin/maxd"), Path("/var/lib/maxd-models"), Path("/usr/lib/systemd/system")
)
LAYOUT = PACKAGED if IS_PACKAGED else LOCAL

PROGRAM, LAUNCHER, SHARE, UNITS = LAYOUT
MODELS, SPEECH_MODELS = SHARE / "models", SHARE / "speech"
PACKAGED_MODELS = Path("/usr/share/maxd/packaged")  # laid out as SHARE is
POLICY = Path("/etc/maxd/policy.yaml")
SYNTHESISER = Path("/run/maxd-speech/tts.sock")
SPEECH_SERVERS = Path("/etc/maxd/speech_servers.env")  # no agent's id has an underscore
DEFAULT_STATE_FOLDER = Path("/var/lib")
STATE, AGENT_STATE = DEFAULT_STATE_FOLDER / "maxd", DEFAULT_STATE_FOLDER / "maxd-agents"
OWN_UNITS = Path("/etc/systemd/system")
STORAGE_DROP_IN = OWN_UNITS / "maxd-storage.service.d/folder.conf"
STARTED_AT_BOOT = OWN_UNITS / "maxd.service.wants"
USERS = Path("/etc/sysusers.d")
UDEV_RULES = Path("/etc/udev/rules.d")
BUS_RULES = Path("/etc/dbus-1/system.d")
ACTIVATION = Path("/usr/local/share/dbus-1/system-services")

HIDDEN = tuple(map(Path, ["/home", "/root", "/run/user", "/tmp", "/var/tmp"]))
"""What the units' sandbox replaces with empty folders."""


def is_hidden(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in HIDDEN)


def is_public(path: Path) -> bool:
    """Whether a service's user can reach and read it."""
    real = path.resolve()
    if is_hidden(path) or is_hidden(real):
        return False
    return bool(real.stat().st_mode & 0o004) and all(folder.stat().st_mode & 0o001 for folder in real.parents)


def is_read_only(path: Path) -> bool:
    """Whether its file system is, or the one on which it would be made."""
    return bool(os.statvfs(nearest_existing(path)).f_flag & os.ST_RDONLY)


def state_folder_in(root: Path) -> Path:
    """The folder that holds `STATE` and `AGENT_STATE`, under their own names. `maxd storage` chooses it."""
    drop_in = root / STORAGE_DROP_IN.relative_to("/")
    named = drop_in.exists() and re.search(r"^X-StateFolder=(/.+)$", drop_in.read_text(errors="replace"), re.MULTILINE)
    return Path(named[1]) if named else DEFAULT_STATE_FOLDER


def starts_at_boot(agent: str) -> bool:
    """On this device. Any user can ask."""
    return (STARTED_AT_BOOT / f"maxd-agent@{agent}.service").is_symlink()


def users_folder(place: Path) -> Path:
    """Where the user, who may be using sudo, keeps what the device keeps in `place`."""
    home = Path(os.path.expanduser(f"~{os.environ.get('SUDO_USER', '')}"))  # noqa: PTH111 (pathlib's can raise)
    return home / ".local/share/maxd" / place.name


def run(*command: str | Path) -> str:
    """Gives its output, or raises with what it said was wrong."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise MaxdError(f"{Path(command[0]).name} failed: {' '.join(result.stderr.splitlines()[-2:])}")
    return result.stdout


@contextlib.contextmanager
def naming_files() -> Iterator[None]:
    """Turns an error of the operating system into one for the user."""
    try:
        yield
    except OSError as error:
        raise MaxdError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class System:
    """Its methods take paths as the system itself sees them. `system / path` is where that is for this process."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.is_image = self.root != Path("/")
        self.is_running = not self.is_image and Path("/run/systemd/system").is_dir()
        if not self.is_image and os.geteuid():
            raise MaxdError('this needs root: run it again, starting with sudo "$(which maxd)"')
        for tool in ("systemctl", "systemd-sysusers"):
            if not shutil.which(tool):
                raise MaxdError(f"{tool} is not installed: this needs systemd; without it, start maxd run yourself")

    @property
    def state_folder(self) -> Path:
        return state_folder_in(self.root)

    def __truediv__(self, path: Path) -> Path:
        if path.is_relative_to(STATE) or path.is_relative_to(AGENT_STATE):  # an image has nothing mounted there
            path = self.state_folder / path.relative_to(DEFAULT_STATE_FOLDER)
        here = self.root / path.relative_to("/")
        if not here.parent.resolve().is_relative_to(self.root):
            raise MaxdError(f"{here.parent} leads out of {self.root}: make the link that does so relative")
        return here

    def as_services_see(self, path: Path) -> Path:
        """As `/`, but for a running system whose state folder is missing, and has memory in its place."""
        return path if self.is_running else self / path

    def has_package(self) -> bool:
        return (self.root / PACKAGED.program.relative_to("/") / "bin/maxd").exists()

    def check_writable(self) -> None:
        for folder in (POLICY.parent, OWN_UNITS, ACTIVATION):
            if is_read_only(here := self / folder):
                mount_point = next(each for each in (here, *here.parents) if each.is_mount())
                raise MaxdError(
                    f"{here} is on a read-only file system, so nothing was changed: "
                    f"make the change in your image, or first run sudo mount -o remount,rw {mount_point}"
                )

    def check_installed(self) -> None:
        if self.has_package() and not IS_PACKAGED:
            how = f"chroot {self.root} maxd" if self.is_image else PACKAGED.launcher
            raise MaxdError(f"maxd is installed here as a Debian package: run that one, with sudo {how}")
        if not (self / UNITS / "maxd-agent@.service").exists():
            raise MaxdError("maxd is not installed here: run maxd install first")

    def read(self, path: Path) -> str:
        """Empty if there is no such file."""
        return (self / path).read_text(errors="replace") if (self / path).exists() else ""

    def write(self, path: Path, text: str, mode: int = 0o644) -> None:
        write_atomically(self / path, text.encode(), mode)

    def copy(self, source: Path, path: Path) -> None:
        write_atomically(self / path, source.read_bytes(), 0o644)

    def remove(self, *paths: Path) -> None:
        for path in paths:
            delete(self / path)

    def create_users(self, definition: Path) -> None:
        run("systemd-sysusers", *self._root_option(), self / definition)

    def enable(self, *units: str, enabled: bool = True) -> None:
        run("systemctl", *self._root_option(), "enable" if enabled else "disable", *units)

    def is_enabled(self, unit: str) -> bool:
        """False also if there is no such unit."""
        return not subprocess.run(
            ["systemctl", *self._root_option(), "is-enabled", unit], capture_output=True
        ).returncode

    def systemctl(self, *arguments: str) -> None:
        """An image has nothing running."""
        if self.is_running:
            run("systemctl", *arguments)

    def stop(self, *units: str) -> None:
        """As patterns, which need not match anything."""
        self.systemctl("stop", *(f"{unit}*" for unit in units))

    def take_up_changes(self) -> None:
        self.systemctl("daemon-reload")
        self.systemctl("try-reload-or-restart", "dbus.service")

    def _root_option(self) -> list[str]:
        return [f"--root={self.root}"] if self.is_image else []
