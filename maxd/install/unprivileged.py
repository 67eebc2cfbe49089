"""Runs a program with no more rights than an agent has. The caller is root.

Where systemd is running, the program gets the agents' sandbox, without the network. Elsewhere it only gives up root.
"""

import contextlib
import os
import pwd
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from maxd.errors import MaxdError
from maxd.install import system as at
from maxd.install.system import System

NOBODY = 65534
NOT_THE_SANDBOX = ("Type", "Exec", "Environment", "User", "State", "WorkingDirectory", "Syslog", "Restart")
"""How the settings of the agents' unit begin that say what it runs, and as whom."""


class OutOfReach(Exception):
    """Only root can get to the files, and this system does not let them be shown to anybody else."""


def run(
    system: System, user: str, line: Sequence[str], *, readable: Sequence[Path], given: str, seconds: float
) -> subprocess.CompletedProcess[str]:
    """`user` need not exist yet. It gets to `readable` even through closed folders. `given` is standard input."""
    account = None
    with contextlib.suppress(KeyError):
        account = None if system.is_image else pwd.getpwnam(user)
    options: dict[str, Any] = {"input": given, "timeout": seconds, "cwd": "/", "errors": "replace"}
    if system.is_running:
        settings = [*sandbox(), f"User={user}" if account else "DynamicUser=yes", f"RuntimeMaxSec={seconds}"]
        settings += [f'BindReadOnlyPaths="{path}"' for path in readable]
        start = ["systemd-run", "--quiet", "--collect", "--wait", "--pipe", *(f"--property={s}" for s in settings)]
        return subprocess.run([*start, "--", *line], capture_output=True, **options)

    def as_another_user() -> subprocess.CompletedProcess[str]:
        _open_the_way([system.root, *(system / path for path in readable)])
        uid, gid = (account.pw_uid, account.pw_gid) if account else (NOBODY, NOBODY)
        return subprocess.run(line, capture_output=True, user=uid, group=gid, extra_groups=[], env={}, **options)

    with ThreadPoolExecutor(1) as thread:  # its mounts end with it
        return thread.submit(as_another_user).result()


def sandbox() -> list[str]:
    unit = (at.DATA / "systemd/maxd-agent@.service").read_text()
    service = unit.partition("[Service]")[2].partition("\n[")[0].splitlines()
    return [*(line for line in service if line and not line.startswith(("#", *NOT_THE_SANDBOX))), "PrivateNetwork=yes"]


def _open_the_way(paths: Sequence[Path]) -> None:
    """For this thread and its children, a closed folder above one of `paths` becomes an open one with only those."""
    paths = sorted({path.resolve() for path in paths})
    if not any(map(_closed_above, paths)):
        return
    with contextlib.ExitStack() as stack:
        try:
            os.unshare(os.CLONE_NEWNS)
            at.run("mount", "--make-rprivate", "/")
            os.umask(0o022)  # the thread now has its own
            held = {path: os.open(path, os.O_PATH) for path in paths}
            for descriptor in held.values():
                stack.callback(os.close, descriptor)
            for path, descriptor in held.items():
                _show(Path(f"/proc/{os.getpid()}/fd/{descriptor}"), path)
        except OSError, MaxdError:
            raise OutOfReach from None


def _show(source: Path, place: Path) -> None:
    if closed := _closed_above(place):
        at.run("mount", "--no-mtab", "--types=tmpfs", "--options=mode=755", "tmpfs", closed)
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        (place.mkdir if source.is_dir() else place.touch)()
        at.run("mount", "--no-mtab", "--no-canonicalize", "--rbind", source, place)


def _closed_above(path: Path) -> Path | None:
    return next((each for each in reversed(path.parents[:-1]) if each.exists() and not each.stat().st_mode & 1), None)
