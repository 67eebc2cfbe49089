"""Copies the Python environment that runs this to where sandboxed units can read it, and only root can change it.

Copying needs no network or compiler, and takes along exactly what the user has tried: extras, versions, their agents.
"""

import json
import os
import shutil
import site
import sys
import sysconfig
from collections.abc import Callable
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from pathlib import Path

from maxd.errors import MaxdError
from maxd.install.system import PROGRAM, System, delete, is_public, run

PYTHON = f"python{sysconfig.get_python_version()}"
PACKAGES = ("maxd", "maxd_agents")

# The sandbox aside, -I keeps the caller's own packages out.
SCRIPT = """#!{python} -I
import sys
from {module} import {name}
sys.exit({function}())
"""


def install_program(system: System, say: Callable[[str], None]) -> None:
    """The old copy stays until the new one is whole and has run."""
    target = system / PROGRAM
    if Path(sys.prefix).resolve() == target.resolve():
        return say(
            'This is the installed copy, so the program stays as it is. To upgrade: sudo "PATH/TO/NEW/maxd" install'
        )
    python = service_interpreter()
    if not os.path.lexists(system.root / python.relative_to("/")):
        say(f"The image has no {python} yet: install {PYTHON} in it.")
    say(f"Copying the program from {sys.prefix} to {PROGRAM}")
    new, old = target.with_name(".maxd.new"), target.with_name(".maxd.old")
    delete(new)
    try:
        _build(new, python, say)
        os.sync()
        delete(old)
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        delete(new)
    return delete(old)


def service_interpreter() -> Path:
    """Compiled packages fit any Python of the same minor version."""
    own = Path(sys.executable).resolve()
    for python in (own, Path("/usr/bin", PYTHON), Path("/usr/local/bin", PYTHON)):
        if python.exists() and is_public(python):
            return python
    raise MaxdError(
        f"services cannot read this Python, {own}, and the system has no {PYTHON}: "
        "install maxd in an environment made with /usr/bin/python3, and run that"
    )


def _build(folder: Path, python: Path, say: Callable[[str], None]) -> None:
    packages = folder / "lib" / PYTHON / "site-packages"
    packages.mkdir(parents=True)
    (folder / "bin").mkdir()
    for name in ("python", "python3"):
        (folder / "bin" / name).symlink_to(python)
    copied, shares = _sites(python)
    (folder / "pyvenv.cfg").write_text(
        f"home = {python.parent}\ninclude-system-site-packages = {str(shares).lower()}\n"
    )
    for source in reversed(copied):  # the first on the path wins
        _copy(source, packages)
    for distribution in list(distributions(path=[str(packages)])):
        if _is_editable(distribution):
            if distribution.name != "maxd":
                say(f"{distribution.name} is editable, so it is left out: install it without -e if an agent needs it.")
            _unlink(distribution, packages)
    for file in packages.glob("*.pth"):  # pipx's, for one, leads back into the user's home
        lines = file.read_bytes().splitlines(keepends=True)
        file.write_bytes(b"".join(line for line in lines if not line.startswith(b"/")))
    for name in PACKAGES:
        if (spec := find_spec(name)) and spec.origin:  # wherever it is, a checkout included
            delete(packages / name)
            _copy(Path(spec.origin).parent, packages / name)
    _write_scripts(folder / "bin", [*distributions(path=[str(packages)]), Distribution.from_name("maxd")])
    # Units cannot write, so what is not compiled now would be compiled at every start. Some packages hold bad files.
    run(folder / "bin/python", "-Ic", f"import compileall; compileall.compile_dir({str(packages)!r}, quiet=2)")
    try:
        run(folder / "bin/python", "-Ic", "import maxd.daemon.life, maxd.audio.capture")
    except MaxdError as error:
        raise MaxdError(f"the copy of maxd does not run, so nothing has changed: {error}") from None


def _sites(python: Path) -> tuple[list[Path], bool]:
    """The folders of packages to copy, and whether to use the interpreter's own (Debian's python3-*) in place."""
    used = [Path(entry) for entry in sys.path if entry in (*site.getsitepackages(), site.USER_SITE)]
    is_same = python == Path(sys.executable).resolve()
    its_own = set(map(Path, site.getsitepackages([sys.base_prefix]))) if is_same else set()
    return [folder for folder in used if folder not in its_own and folder.is_dir()], bool(its_own & set(used))


def _copy(source: Path, target: Path) -> None:
    """Follows links, and makes everything readable whatever the user's umask was."""
    shutil.copytree(source, target, dirs_exist_ok=True, ignore=_dangling)
    for folder, _, names in os.walk(target):
        Path(folder).chmod(0o755)
        for file in (Path(folder, name) for name in names):
            file.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)


def _dangling(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not Path(folder, name).exists()]


def _is_editable(distribution: Distribution) -> bool:
    return bool(json.loads(distribution.read_text("direct_url.json") or "{}").get("dir_info", {}).get("editable"))


def _unlink(distribution: Distribution, packages: Path) -> None:
    """Cuts the copy's way back to a checkout, whose owner could otherwise change what root runs."""
    for file in distribution.files or []:
        if file.suffix == ".pth":
            (packages / file.name).unlink(missing_ok=True)
    if distribution.name != "maxd":
        for folder in {file.parts[0] for file in distribution.files or [] if file.parts[0].endswith(".dist-info")}:
            delete(packages / folder)


def _write_scripts(folder: Path, sources: list[Distribution]) -> None:
    for distribution in sources:
        for entry in distribution.entry_points.select(group="console_scripts"):
            script = folder / entry.name
            if not script.is_symlink():
                name = entry.attr.partition(".")[0]
                script.write_text(
                    SCRIPT.format(python=PROGRAM / "bin/python", module=entry.module, name=name, function=entry.attr)
                )
                script.chmod(0o755)
