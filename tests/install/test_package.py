"""The logic of the Debian packages. script/test-packages tests the packages themselves."""

import re
import runpy
import shutil
import subprocess
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from maxd.errors import MaxdError
from maxd.install import config_txt, moving, old_copy, package
from maxd.install.interpreter import PYTHON, SITE_PACKAGES, copy_interpreter
from maxd.install.system import LOCAL, PACKAGED, PACKAGED_MODELS, STARTED_AT_BOOT, System
from tests.install.environments import PROJECT

DEBIAN = Path(__file__).parents[2] / "debian"
CONTENTS = tomllib.loads((DEBIAN / "contents.toml").read_text())
components = runpy.run_path(DEBIAN / "components.py")


def unpack(image, others=("maxd-agents", "maxd-onnx")):
    """What dpkg does before it runs the package's script."""
    system = System(image.root)
    unpack_others(system, others)
    for place, source in package.packaged_files().items():
        system.write(place, PACKAGED.adapt(source.read_text()))
    for name in ("maxd", "maxd-music", "maxd-chat", "python"):
        system.write(PACKAGED.program / "bin" / name, "", 0o755)
    system.copy(system / LOCAL.share / "models/front-end.npz", PACKAGED_MODELS / "models/front-end.npz")
    system.write(PACKAGED_MODELS / "models/alexa.npz", "the package's")
    return system


def unpack_others(system, names):
    for name in names:
        system.write(PACKAGED.program / SITE_PACKAGES / old_copy.SIGNS[name] / "__init__.py", "")
    return system


def configure(system):
    said = []
    package.configure(system, said.append, is_first=True)
    return "\n".join(said)


def command_of(image, id):
    return (image.root / f"etc/systemd/system/maxd-agent@{id}.service.d/command.conf").read_text()


def test_the_package_takes_over_whole_and_a_second_run_changes_nothing(image):
    drop_in = image.root / "etc/systemd/system/maxd-agent@music.service.d/command.conf"
    drop_in.parent.mkdir()
    drop_in.write_text("[Service]\nExecStart=\nExecStart=:/usr/local/lib/maxd/bin/maxd-music\n")
    (image.root / "etc/systemd/system/maxd.service.wants/maxd-panel.service").unlink()
    policy, own_alexa = image.policy.read_bytes(), (image.root / "usr/local/share/maxd/models/alexa.npz").read_bytes()
    system = unpack(image)
    assert "has taken over" in configure(system)

    files = image.files()
    assert image.policy.read_bytes() == policy
    assert "=:/usr/lib/maxd/bin/maxd-music\n" in command_of(image, "music")
    assert files["etc/systemd/system/multi-user.target.wants/maxd.service"].parent.match("usr/lib/systemd/system")
    assert "etc/systemd/system/maxd.service.wants/maxd-panel.service" not in files
    assert files["var/lib/maxd-models/models/alexa.npz"] == own_alexa
    assert files["var/lib/maxd-models/models/front-end.npz"] == PACKAGED_MODELS / "models/front-end.npz"
    assert [name for name in files if name.startswith("usr/local")] == [
        "usr/local/share/dbus-1/system-services/org.maxd.Agent.music.service"
    ]
    assert not (system / LOCAL.program).exists()
    package.configure(system, pytest.fail, is_first=False)
    assert image.files() == files


def test_the_users_own_agent_keeps_the_copy_that_has_its_packages(image):
    image.maxd("agent add", "butler", "--", "python", "-m", "butler")
    system = unpack(image)
    assert re.search("/usr/local/lib/maxd stays.*butler", configure(system))
    assert "=:/usr/local/lib/maxd/bin/python -m butler" in command_of(image, "butler")
    assert list((system / LOCAL.program).glob("lib/*/site-packages/butler.py"))


def test_bundled_programs_run_from_the_old_copy_until_their_packages_come(image):
    system = unpack(image, others=())
    for id in ("music", "chat"):
        drop_in = Path(f"/etc/systemd/system/maxd-agent@{id}.service.d/command.conf")
        system.write(drop_in, f"[Service]\nExecStart=\nExecStart=:/usr/local/lib/maxd/bin/maxd-{id}\n")
    system.write(LOCAL.share / "speech/rhasspy/voice.onnx", "a voice")
    said = configure(system)
    assert "chat, music, the speech service." in said and "install maxd-agents, maxd-bridges, maxd-speech." in said
    assert "=:/usr/local/lib/maxd/bin/maxd-music\n" in command_of(image, "music")
    program, _, models = system.read(old_copy.SPEECH_DROP_IN).rpartition("=")[2].split()
    assert (system / Path(program)).exists() and (system / Path(models) / "rhasspy/voice.onnx").exists()

    assert "when you install maxd-bridges, maxd-speech." in configure(unpack_others(system, ["maxd-agents"]))
    assert "=:/usr/lib/maxd/bin/maxd-music\n" in command_of(image, "music") and (system / LOCAL.program).exists()
    assert "still run" not in configure(unpack_others(system, old_copy.SIGNS))
    assert not moving.files_that_name(system, LOCAL.program) and not (system / LOCAL.program).exists()


def test_every_bundled_program_has_a_package_and_every_package_a_sign():
    assert PROJECT["scripts"].keys() - old_copy.PACKAGE_OF.keys() == {"maxd-pydbus-agent"}
    libraries = packages_distributions()
    for name, module in old_copy.SIGNS.items():
        assert set(map(canonicalize_name, libraries[module])) <= set(CONTENTS[name]["libraries"])


def test_a_policy_that_names_a_model_by_its_old_path_still_finds_it(image):
    image.policy.write_text("agents:\n  a: {wake_words: /usr/local/share/maxd/models/hey_jarvis.npz}\n")
    model = image.root / "usr/local/share/maxd/models/hey_jarvis.npz"
    content = model.read_bytes()
    system = unpack(image)
    for _ in range(2):
        configure(system)
        assert model.read_bytes() == content
        package.remove(system)
        moving.move_over(system, PACKAGED, LOCAL, pytest.fail)
        assert model.read_bytes() == content


@pytest.mark.parametrize("linked", ["", "models", "models/hey_jarvis.npz"])
def test_models_that_the_owner_keeps_elsewhere_are_found_and_stay_there(image, linked):
    link, elsewhere = image.root / "usr/local/share/maxd" / linked, image.root / "elsewhere"
    content = (image.root / "usr/local/share/maxd/models/hey_jarvis.npz").read_bytes()
    link.rename(elsewhere)
    link.symlink_to(elsewhere.relative_to(link.parent, walk_up=True))
    configure(unpack(image))
    model = (image.root / "var/lib/maxd-models/models/hey_jarvis.npz").resolve()
    assert model.is_relative_to(elsewhere) and model.read_bytes() == content


def test_a_unit_of_the_owners_with_a_name_like_maxds_stays(image):
    system = unpack(image)
    unit, link = system / LOCAL.units / "maxd-backup.service", system / STARTED_AT_BOOT / "maxd-backup.service"
    unit.write_text("the owner's")
    link.symlink_to(LOCAL.units / unit.name)
    configure(system)
    package.configure(system, pytest.fail, is_first=False)
    assert (unit.read_text(), link.readlink()) == ("the owner's", LOCAL.units / unit.name)


def test_maxd_install_and_its_commands_leave_a_package_alone(image):
    configure(unpack(image))
    before = image.files()
    for command in (["install"], ["uninstall", "--purge"], ["agent add", "music"]):
        assert "as a Debian package" in image.maxd(*command, fails=True)
    assert image.files() == before


@pytest.mark.parametrize(
    ("licence", "is_plotting", "size", "cause"),
    [
        ("GPL-3.0-or-later", False, 0, "under the GPL"),
        ("MIT AND AGPL-3.0-only", False, 0, "under the GPL"),
        ("GNU General Public License v2 (GPLv2)", False, 0, "under the GPL"),
        ("CC-BY-NC-SA-4.0", False, 0, "non-commercial"),
        ("MIT", True, 0, "plotting"),
        ("LGPL-2.1-or-later", False, 150_000_001, "150 MB"),
    ],
)
def test_the_build_refuses_a_daemon_that_breaks_a_limit(licence, is_plotting, size, cause):
    with pytest.raises(MaxdError, match=cause):
        components["check_daemon"]([components["Component"]("part", licence, {}, (), is_plotting)], size)


def test_the_packaging_agrees_with_the_project():
    assert (DEBIAN / "changelog").read_text().startswith(f"maxd ({PROJECT['version']})")
    assert re.findall(r"^Package: (.*)", (DEBIAN / "control").read_text(), re.MULTILINE) == list(CONTENTS)
    extras = [each for name, extra in PROJECT["optional-dependencies"].items() if name != "pydbus" for each in extra]
    needed = {canonicalize_name(Requirement(each).name) for each in [*PROJECT["dependencies"], *extras]}
    packaged = {canonicalize_name(each) for content in CONTENTS.values() for each in content.get("libraries", [])}
    assert needed - packaged == {"maxd"}
    assert config_txt.BEGIN.startswith("# Begin of maxd's board") and config_txt.END.startswith("# End of maxd's board")


def test_apt_brings_nothing_along_that_the_sizes_in_the_manual_leave_out():
    assert re.findall(r"^Recommends: (.*)", (DEBIAN / "control").read_text(), re.MULTILINE) == ["udev"]


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs a compiler")
def test_an_interpreter_that_names_its_home_runs_when_that_has_gone(tmp_path):
    """As pyenv builds them."""
    home, copy = tmp_path / "home", tmp_path / "copy"
    (home / "bin").mkdir(parents=True)
    (home / "lib" / PYTHON).mkdir(parents=True)

    def build(source, *options):
        subprocess.run(["gcc", "-xc", "-", *options], input=source.encode(), check=True)

    build("int answer(void) { return 42; }", "-shared", "-o", home / "lib/libpython.so.1", "-Wl,-soname,libpython.so.1")
    link = [f"-L{home}/lib", "-l:libpython.so.1", f"-Wl,-rpath,{home}/lib", "-o", home / "bin" / PYTHON]
    build("int answer(void); int main(void) { return answer(); }", *link)
    (home / "lib/libunused.so.1").touch()
    copy_interpreter(home, copy, built_for=home)
    shutil.rmtree(home)
    assert subprocess.call([copy / "bin/python"]) == 42
    assert not (copy / "lib/libunused.so.1").exists()
