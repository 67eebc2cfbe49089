"""Python environments as users have them, made of links into this one."""

import subprocess
import sysconfig
import tomllib
import venv
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement

PACKAGES = f"lib/python{sysconfig.get_python_version()}/site-packages"
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def requirements_of(name, found, without):
    try:
        found[name] = distribution(name)
    except PackageNotFoundError:
        return found
    declared = PROJECT["dependencies"] if name == "maxd" else found[name].requires  # an editable install's may be old
    for requirement in map(Requirement, declared or []):
        is_needed = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if is_needed and requirement.name not in (*found, *without):
            requirements_of(requirement.name, found, without)
    return found


def plain_environment(folder, without=()):
    """maxd as it is installed here, and what it needs with no extra. Returns the interpreter."""
    venv.create(folder, symlinks=True)
    for name, source in _top_files(requirements_of("maxd", {}, without).values()).items():
        (folder / PACKAGES / name).symlink_to(source)
    return folder / "bin/python"


def copy_extras(folder, *extras):
    """What they add to a plain environment. They are copies, since another user may not reach this environment."""
    plain, found = requirements_of("maxd", {}, ()), {}
    for requirement in (each for extra in extras for each in PROJECT["optional-dependencies"][extra]):
        requirements_of(Requirement(requirement).name, found, plain)
    folder.mkdir()
    subprocess.run(["cp", "-RL", "--preserve=timestamps", *_top_files(found.values()).values(), folder], check=True)


def _top_files(distributions):
    tops = ((each, {file.parts[0] for file in each.files} - {"..", "__pycache__"}) for each in distributions)
    return {name: each.locate_file(name) for each, names in tops for name in names}
