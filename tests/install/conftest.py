import os
import shutil
import subprocess
from pathlib import Path

import pytest

from maxd import models
from maxd.errors import MaxdError
from maxd.install.program import service_interpreter
from tests.install.environments import PACKAGES, plain_environment


class Image:
    """A folder for `--root`, and the user's maxd that works on it."""

    def __init__(self, root, python):
        self.root, self.python = root, python
        self.policy = root / "etc/maxd/policy.yaml"

    def maxd(self, command, *arguments, fails=False, **options):
        line = [self.python, "-BP", "-m", "maxd", *command.split(), "--root", self.root, *arguments]
        options["env"] = os.environ | {"MAXD_SPEECH_MODELS": str(self.root / "none")} | options.get("env", {})
        result = subprocess.run(line, capture_output=True, text=True, umask=0o077, **options)
        assert (result.returncode != 0) == fails and "Traceback" not in result.stderr, result.stdout + result.stderr
        return result.stdout + result.stderr

    def files(self):
        """Everything but the program."""
        return {
            str(Path(folder, name).relative_to(self.root)): os.path.realpath(file)
            if file.is_symlink()
            else file.read_bytes()
            for folder, _, names in os.walk(self.root)
            for name in names
            if "lib/maxd/" not in str(file := Path(folder, name))
        }


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """A user's venv: maxd as it is installed here, what it needs, and an agent of their own."""
    folder = tmp_path_factory.mktemp("venv")
    python, packages = plain_environment(folder), folder / PACKAGES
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
    (packages / "pipx_shared.pth").write_text(f"{tmp_path_factory.mktemp('shared')}\n")
    return python


@pytest.fixture(scope="session")
def first_install(environment, tmp_path_factory):
    if os.geteuid() or not shutil.which("systemd-sysusers"):
        pytest.skip("needs root, and systemd's tools")
    if models.missing():
        pytest.skip("needs maxd models fetch")
    try:
        service_interpreter()
    except MaxdError as error:
        pytest.skip(str(error))
    image = Image(tmp_path_factory.mktemp("image"), environment)
    image.output = image.maxd("install", env={"MAXD_MODELS": str(models.model_folder())})
    return image


@pytest.fixture
def image(first_install, tmp_path):
    """A fresh install. Nothing edits a file in place, so links to the first do for a copy."""
    subprocess.run(["cp", "-al", first_install.root, tmp_path / "image"], check=True)
    image = Image(tmp_path / "image", first_install.python)
    text = image.policy.read_text()
    image.policy.unlink()
    image.policy.write_text(text)
    return image
