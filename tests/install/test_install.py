import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from maxd.errors import MaxdError
from maxd.install.program import IS_SYSTEM_PYTHON
from maxd.install.recipes import recipes
from maxd.install.system import DATA, System
from maxd_agents.speech import models as speech
from tests.support import clip

UNITS = sorted((DATA / "systemd").glob("maxd*.service"))
HELPER = DATA / "systemd/maxd-page-helper@.service"
UNITS.remove(HELPER)
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's tools")


def test_it_lays_down_a_device_that_others_can_read_whatever_the_umask(first_install):
    files = first_install.files()
    assert files["etc/maxd/policy.yaml"] == (DATA / "config/policy.yaml").read_bytes()
    assert {
        "etc/systemd/system/multi-user.target.wants/maxd.service",
        "etc/systemd/system/maxd.service.wants/maxd-panel.service",
        "etc/dbus-1/system.d/org.maxd.Manager1.conf",
        "usr/local/share/dbus-1/system-services/org.maxd.Manager1.service",
        "usr/local/share/maxd/models/alexa.npz",
        "usr/local/bin/maxd",
        "etc/maxd/policy.schema.json",
        *(f"etc/udev/rules.d/{rules.name}" for rules in (DATA / "hardware").glob("*.rules")),
    } <= set(files)
    assert re.search(rb"^audio:.*maxd$", files["etc/group"], re.MULTILINE)
    closed = ["find", "usr", "etc/maxd", "!", "-type", "l", "(", "!", "-perm", "-o=r", "-o", "-perm", "/go=w", ")"]
    assert not subprocess.check_output(closed, cwd=first_install.root)


def test_the_copy_stands_alone_and_has_the_users_own_agents(first_install):
    copy = first_install.root / "usr/local/lib/maxd"
    script = "import maxd.cli.install, maxd_agents, numpy, sys; print(*sys.path, maxd.__file__, numpy.__file__)"
    for path in subprocess.check_output([copy / "bin/python", "-BIc", script], text=True).split():
        assert Path(path).is_relative_to(copy) or (IS_SYSTEM_PYTHON and path.startswith("/usr/lib/"))
    loaded = "import ssl, sqlite3, ctypes; print(open('/proc/self/maps').read())"
    libraries = subprocess.check_output([copy / "bin/python", "-BIc", loaded], text=True)
    assert IS_SYSTEM_PYTHON or f" {Path(sys.base_prefix).resolve()}/" not in libraries
    assert list(copy.glob("lib/*/site-packages/maxd/data/systemd/maxd.service"))
    assert subprocess.check_output([copy / "bin/python", copy / "bin/butler"]) == b"at your service\n"
    assert not list(copy.glob("lib/*/site-packages/draft*"))
    assert "draft is editable, so it is left out" in first_install.output


def test_an_upgrade_keeps_policy_agents_and_choices_and_drops_old_code(image):
    image.maxd("agent add", "butler", "--", "butler")
    image.policy.write_text(image.policy.read_text() + "# mine\n")
    (image.root / "etc/systemd/system/maxd.service.wants/maxd-panel.service").unlink()
    stale = image.root / "usr/local/lib/maxd/stale"
    stale.touch()
    before = image.files()
    image.install("--no-models")
    assert image.files() == before
    assert not stale.exists()


def test_the_users_own_maxd_finds_the_installed_models(image, tmp_path):
    def hear(*words):
        line = [image.python, "-BPm", "maxd", "hear", clip("alexa"), *(f"--word={word}" for word in words)]
        return subprocess.check_output(line, env=env, text=True)

    env = {"HOME": str(tmp_path), "XDG_DATA_DIRS": str(image.root / "usr/local/share")}
    installed, own = image.root / "usr/local/share/maxd/models", tmp_path / ".local/share/maxd/models"
    assert "s  alexa" in hear("alexa")
    shutil.copytree(installed, own)  # as the demo leaves them
    shutil.copy(installed / "alexa.npz", installed / "jeeves.npz")  # as maxd agent add does
    assert "s  jeeves" in hear("jeeves")


def test_the_speech_service_is_for_one_who_has_its_models(image):
    own = speech.default_folder()
    if not own.is_dir():
        pytest.skip("needs maxd-speech --fetch")
    assert not (image.root / "usr/local/share/maxd/speech").exists()
    image.python = image.root / "usr/local/lib/maxd/bin/python"  # which spares another copy of the program
    image.install("--no-models", env={"MAXD_SPEECH_MODELS": str(own)})
    assert list(image.root.glob("usr/local/share/maxd/speech/**/*.onnx"))


def test_the_installed_copy_repairs_the_rest_and_says_that_it_is_no_upgrade(image):
    before = image.files()
    (image.root / "etc/dbus-1/system.d/org.maxd.Manager1.conf").unlink()
    image.python = image.root / "usr/local/lib/maxd/bin/python"
    assert "To upgrade" in image.install("--no-models")
    assert image.files() == before


def test_uninstall_keeps_what_is_the_users_unless_it_purges(image):
    image.maxd("agent add", "butler", "--", "butler")
    launcher = image.root / "usr/local/bin/maxd"
    launcher.unlink()
    launcher.write_text("pip put this here")
    for file, text in recipes()["bluetooth"].files.items():
        System(image.root).write(file, text)
    image.maxd("uninstall")
    left = image.files()
    assert "butler" in image.policy.read_text()
    assert not [name for name in left if "dbus" in name or name.startswith("usr/local/lib")]
    assert not (image.root / "usr/local/lib/maxd").exists()
    image.maxd("uninstall", "--purge")
    assert [name for name in image.files() if "maxd" in name] == ["usr/local/bin/maxd"]
    image.root /= "mistyped"
    assert "there is no image" in image.maxd("uninstall", fails=True)


@needs_systemd
def test_a_link_out_of_the_image_is_not_followed(tmp_path):
    (tmp_path / "image").mkdir()
    (tmp_path / "image/etc").symlink_to(tmp_path)
    with pytest.raises(MaxdError, match="leads out of"):
        System(tmp_path / "image").write(Path("/etc/file"), "")


@needs_systemd
@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_units_are_valid_and_closed(unit):
    if unit.name != "maxd-storage.service":
        check_unit(unit)
        return
    closed = {row["json_field"] for row in check_unit(unit, threshold=80) if row["set"]}
    assert "PrivateMounts" not in closed  # it mounts for the others, so it cannot have their sandbox
    assert {"IPAddressDeny", "RestrictAddressFamilies_AF_INET_INET6"} <= closed


@needs_systemd
def test_the_helper_is_root_so_only_the_page_can_reach_it_and_the_page_has_no_network():
    check_unit(HELPER, threshold=100)
    assert "SocketGroup=maxd_page\nSocketMode=0660\n" in HELPER.with_name("maxd-page-helper.socket").read_text()
    closed = {row["json_field"] for row in check_unit(HELPER.with_name("maxd-page.service")) if row["set"]}
    assert {"PrivateNetwork", "RestrictAddressFamilies_AF_INET_INET6", "NoNewPrivileges"} <= closed


@needs_systemd
@pytest.mark.parametrize(
    ("unit", "drop_in", "has_network"),
    [
        ("maxd-agent@.service", "agent/no-network.conf", False),
        ("maxd-agent@.service", "agent/with-network.conf", True),
        ("maxd-speech.service", "speech-forwarding.conf", True),
    ],
)
def test_systemd_takes_each_drop_in_to_mean_what_it_says(tmp_path, unit, drop_in, has_network):
    shutil.copy(DATA / "systemd" / unit, tmp_path)
    (tmp_path / f"{unit}.d").mkdir()
    shutil.copy(DATA / "systemd" / drop_in, tmp_path / f"{unit}.d")
    closed = {row["json_field"]: bool(row["set"]) for row in check_unit(tmp_path / unit)}
    ways_out = ["PrivateNetwork", "IPAddressDeny", "RestrictAddressFamilies_AF_INET_INET6"]
    assert [closed[way] for way in ways_out] == [not has_network] * 3
    assert not closed["RestrictAddressFamilies_AF_UNIX"]


def check_unit(unit, threshold=20):
    rows = subprocess.check_output(
        ["systemd-analyze", "security", "--offline=true", f"--threshold={threshold}", "--json=short", unit]
    )
    said = subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", unit], capture_output=True, text=True)
    assert not [line for line in said.stderr.splitlines() if "is not executable" not in line]
    return json.loads(rows)
