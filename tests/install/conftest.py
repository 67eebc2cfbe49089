import contextlib
import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import pytest

from maxd import models
from tests.install.environments import PACKAGES, copy_extras, plain_environment
from tests.support import public_folder, run_maxd

PROGRAM = "usr/local/lib/maxd"


class Image:
    """A folder for `--root`, and the user's maxd that works on it."""

    def __init__(self, root, python):
        self.root, self.python = root, python
        self.policy = root / "etc/maxd/policy.yaml"

    def install(self, *arguments, env=None):
        """As a process, since what it copies is the environment that it runs in."""
        line = [self.python, "-BP", "-m", "maxd", "install", "--root", self.root, *arguments]
        env = os.environ | {"MAXD_SPEECH_MODELS": str(self.root / "none")} | (env or {})
        result = subprocess.run(line, capture_output=True, text=True, umask=0o077, env=env)
        assert not result.returncode and "Traceback" not in result.stderr, result.stdout + result.stderr
        return result.stdout + result.stderr

    def maxd(self, command, *arguments, fails=False, cwd=".", typed=None):
        """With `fails=None` it may fail or not."""
        umask = os.umask(0o077)
        try:
            with contextlib.chdir(cwd), mock.patch.dict(os.environ):
                status, output = run_maxd(*command.split(), "--root", self.root, *arguments, typed=typed)
        finally:
            os.umask(umask)
        assert fails in (bool(status), None), output
        return output

    def files(self):
        """Everything but the program."""
        found = {}
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if Path(folder, name) != self.root / PROGRAM]
            for file in (Path(folder, name) for name in names):
                found[str(file.relative_to(self.root))] = file.resolve() if file.is_symlink() else file.read_bytes()
        return found


def make_environment(folder):
    """A user's venv: maxd as it is installed here, what it needs, and an agent of their own."""
    plain_environment(folder, without=["matplotlib", "wyoming-piper"])  # half of its size, and no part of these tests
    packages = folder / PACKAGES
    (packages / "butler.py").write_text("def main():\n    print('at your service')\n")
    for name, file, text in [
        ("butler", "entry_points.txt", "[console_scripts]\nbutler = butler:main\n"),
        ("draft", "direct_url.json", '{"url": "file:///home/pi/draft", "dir_info": {"editable": true}}'),
    ]:
        info = packages / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "RECORD").write_text(f"{name}.pth,,\n{info.name}/RECORD,,\n")
        (info / file).write_text(text)
    (packages / "draft.pth").write_text("/home/pi/draft\n")
    (folder / "shared").mkdir()
    (packages / "pipx_shared.pth").write_text(f"{folder / 'shared'}\n")


@pytest.fixture(scope="session")
def first_install():
    """Made once, by whichever worker needs it first."""
    if os.geteuid() or not shutil.which("systemd-sysusers"):
        pytest.skip("needs root, and systemd's tools")
    if models.missing():
        pytest.skip("needs maxd models fetch")
    folder = public_folder() / "first-install"
    image, output = Image(folder / "image", folder / "venv/bin/python"), folder / "output"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not output.exists():
            make_environment(folder / "venv")
            copy_extras(public_folder() / "extras", "chat", "homeassistant", "openfloor")
            image.root.mkdir()
            output.write_text(image.install(env={"MAXD_MODELS": str(models.model_folder())}))
    image.output = output.read_text()
    return image


@pytest.fixture
def scratch():
    """As `tmp_path`, but in memory if there is room, so that a sync does not wait for other tests' writes."""
    with tempfile.TemporaryDirectory(dir=public_folder()) as folder:
        yield Path(folder)


@pytest.fixture
def image(first_install, scratch):
    """A fresh install, whose packages are a link to the first one's. Those cannot be changed, only replaced."""
    image, packages = Image(scratch / "image", first_install.python), f"{PROGRAM}/lib"

    def is_packages(folder, _):
        return ["lib"] if Path(folder) == first_install.root / PROGRAM else []

    shutil.copytree(first_install.root, image.root, symlinks=True, ignore=is_packages)
    (image.root / packages).symlink_to(first_install.root / packages)
    return image
