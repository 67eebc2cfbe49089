"""The state folder: on an image, and with real mounts in a namespace that no other process sees."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from maxd.errors import MaxdError, NotSaved
from maxd.install import storage
from maxd.install import system as at
from maxd.install.system import DATA, System
from maxd.testing import simulate
from tests.support import run_maxd

pytestmark = pytest.mark.skipif(os.geteuid() or not shutil.which("systemd-sysusers"), reason="needs root and systemd")

STORED = {"maxd/settings.json": "muted", "maxd/routing/a.npz": "cache", "maxd-agents/timer/timers.json": "tea"}
STORAGE_FINDING = """from maxd.doctor.storage import *
print(check_storage(at.state_folder_in(Path("/"))))"""
DATA_FOLDER = Path("/data/maxd")


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def files_in(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


def installed(root):
    system = System(root)
    system.copy(DATA / "systemd/maxd-agent@.service", at.UNITS / "maxd-agent@.service")
    fill(root / "var/lib", STORED)
    return system


@pytest.fixture
def system(scratch):
    return installed(scratch / "image")


def test_it_moves_there_on_and_back_with_owners_and_modes(system):
    timers = at.AGENT_STATE / "timer/timers.json"
    os.chown(system / timers, 5, 6)
    (system / timers).chmod(0o640)
    for before, after in [("var/lib", "data/maxd"), ("data/maxd", "data/maxd/next"), ("data/maxd/next", "var/lib")]:
        status, output = run_maxd("storage", f"/{after}", "--root", system.root)
        assert (status, output) == (0, f"maxd and its agents store everything in /{after}.\n")
        assert files_in(system.root / after) == STORED
        assert not files_in(system.root / before / "maxd")
        assert system / timers == system.root / after / "maxd-agents/timer/timers.json"
        found = (system / timers).stat()
        assert (found.st_uid, found.st_gid, found.st_mode & 0o777) == (5, 6, 0o640)
        assert not storage.move(system, Path("/", after))
    assert not (system / at.STORAGE_DROP_IN).exists()


def test_the_unit_waits_for_every_mount_that_could_hold_the_folder(system, tmp_path):
    storage.move(system, Path("/my-data/maxd"))
    drop_in = system / at.STORAGE_DROP_IN
    assert "\nAfter=my\\x2ddata-maxd.mount my\\x2ddata.mount\n" in drop_in.read_text()
    unit = shutil.copy(DATA / "systemd" / storage.SERVICE, drop_in.parent.parent)
    said = subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", unit], capture_output=True, text=True)
    assert not [line for line in said.stderr.splitlines() if "is not executable" not in line]
    for unit in (DATA / "systemd").glob("maxd*.service"):
        lines = unit.read_text().splitlines()
        if any(line.startswith("StateDirectory=") for line in lines):
            assert {line.split("=")[0] for line in lines if storage.SERVICE in line} == {"Wants", "After"}, unit.name


def test_a_power_cut_at_any_step_loses_nothing(scratch):
    """A child dies, with no chance to tidy up, just before its nth change to the disk."""
    child = """
import os, sys
from pathlib import Path
from maxd.install import storage, system
def cut(event, arguments):
    if event in ("os.rename", "os.remove", "os.rmdir", "subprocess.Popen") and not steps.pop():
        os._exit(9)
for left, root in enumerate(sys.argv[1:]):
    if not os.fork():
        steps = [0] + [1] * left
        sys.addaudithook(cut)
        storage.move(system.System(Path(root)), Path("/data/maxd"))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
    systems = [installed(scratch / str(step)) for step in range(22)]
    ends = subprocess.check_output([sys.executable, "-c", child, *(each.root for each in systems)], text=True).split()
    assert (ends[0], ends[-1], {*ends}) == ("9", "0", {"0", "9"})
    assert len({each.state_folder for each, end in zip(systems, ends, strict=True) if end == "9"}) == 2
    for system in systems:
        assert STORED.items() <= files_in(system / system.state_folder).items()
        (system / at.STATE / "settings.json").write_text("changed after the cut")
        storage.move(system, DATA_FOLDER)
        assert files_in(system / DATA_FOLDER) == STORED | {"maxd/settings.json": "changed after the cut"}
        assert not files_in(system.root / "var/lib")


def test_state_that_is_there_already_is_used_but_never_overwritten(system):
    theirs = {"maxd/settings.json": "loud", "maxd-agents/timer/timers.json": "eggs"}
    fill(system / DATA_FOLDER, theirs)
    with pytest.raises(MaxdError, match="both /var/lib and /data/maxd hold state"):
        storage.move(system, DATA_FOLDER)
    assert (files_in(system.root / "var/lib"), files_in(system / DATA_FOLDER)) == (STORED, theirs)
    system.remove(at.STATE, at.AGENT_STATE)
    storage.move(system, DATA_FOLDER)
    assert (system.state_folder, files_in(system / DATA_FOLDER)) == (DATA_FOLDER, theirs)


@pytest.mark.parametrize(
    ("folder", "why"),
    [
        ("data", "not a full path"),
        ("/", "cannot be the state folder"),
        ("/etc", "cannot be the state folder"),
        ("/data/../tmp/x", "since it is in /tmp"),
        ("/var/lib/maxd/new", "since it is in /var/lib/maxd"),
        ("/data/100% mine", "use only letters"),
        ("/home/pi", "that is not maxd's state"),
        ("/home/pi/maxd/pyvenv.cfg", "cannot be written"),
        ("/outside", "leads out of"),
    ],
)
def test_a_folder_that_will_not_do_is_refused(system, folder, why):
    fill(system.root, {"home/pi/maxd/pyvenv.cfg": ""})
    (system.root / "outside").symlink_to(system.root.parent / "elsewhere")
    before = files_in(system.root)
    status, output = run_maxd("storage", folder, "--root", system.root)
    assert status == 1 and why in output
    assert files_in(system.root) == before


@pytest.mark.parametrize(
    ("folder", "owner", "mode"),
    [("data", 1000, 0o755), ("data", 0, 0o777), ("data/maxd", 1000, 0o700), ("data/maxd", 0, 0o1777)],
)
def test_a_folder_that_someone_else_can_change_is_refused(system, folder, owner, mode):
    (system / DATA_FOLDER).mkdir(parents=True)
    os.chown(system.root / folder, owner, 0)
    (system.root / folder).chmod(mode)
    with pytest.raises(MaxdError, match=f"other than root can change /{folder}:"):
        storage.move(system, DATA_FOLDER)
    assert not any((system / DATA_FOLDER).iterdir())


def test_purge_deletes_the_state_and_nothing_beside_it(system):
    storage.move(system, DATA_FOLDER)
    fill(system / DATA_FOLDER, {"serial": "42"})
    storage.purge(system)
    assert files_in(system / DATA_FOLDER) == {"serial": "42"}
    assert not [*(system.root / "var/lib").iterdir(), *(system / at.OWN_UNITS).iterdir()]


class Device:
    """Its /etc, /var/lib, /run and /mnt are its own. /mnt stands for the partition that is written to."""

    def __init__(self, holder):
        self._holder = holder
        self.root = Path(f"/proc/{holder.pid}/root")

    def sh(self, script, status=0):
        maxd = f'maxd() {{ "{sys.executable}" -B -m maxd "$@"; }}'
        line = ["nsenter", "--mount", f"--target={self._holder.pid}", "sh", "-ec", f"{maxd}\n{script}"]
        result = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert result.returncode == status, result.stdout
        return result.stdout

    def read_only(self, *folders):
        self.sh(f"for folder in {' '.join(folders)}; do mount -o remount,bind,ro $folder; done")

    def boot(self):
        return self.sh(
            "for m in /var/lib/maxd /var/lib/maxd-agents /run/maxd-storage; do umount $m 2>/dev/null || true; done\n"
            "maxd storage --mount"
        )


@pytest.fixture
def device():
    script = f"""
        for folder in /run /mnt /var/lib; do mount -t tmpfs -o mode=755 disk $folder; done
        for folder in /etc /usr/local; do
            mkdir -p /run$folder/upper /run$folder/work
            mount -t overlay -o lowerdir=$folder,upperdir=/run$folder/upper,workdir=/run$folder/work disk $folder
        done
        rm -rf {at.STORAGE_DROP_IN}
        install -D {DATA}/systemd/maxd-agent@.service {at.UNITS}/maxd-agent@.service
        systemd-sysusers {DATA}/systemd/sysusers.conf 2>/dev/null
        echo ready; cat
    """
    line = ["unshare", "--mount", "--propagation=private", "sh", "-ec", script]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        if holder.stdout.readline() != "ready\n":
            pytest.skip("needs the right to mount")
        device = Device(holder)
        fill(device.root / "var/lib", STORED)
        yield device


def test_on_a_read_only_root_the_services_write_to_the_folder_and_an_empty_one_is_a_reset(device):
    device.sh("maxd storage /mnt/state")
    device.read_only("/etc", "/var/lib")
    assert "forgotten" not in device.boot()
    assert files_in(device.root / "var/lib") == STORED
    assert "nothing in /mnt/state is kept" in device.sh(f"{sys.executable} -Bc '{STORAGE_FINDING}'")  # it is a tmpfs
    device.sh("echo -n loud >/var/lib/maxd/settings.json")
    assert files_in(device.root / "mnt/state") == STORED | {"maxd/settings.json": "loud"}

    device.sh("rm -r /mnt/state")
    assert "forgotten" not in device.boot()
    device.sh("touch /var/lib/maxd/a /var/lib/maxd-agents/b")
    assert files_in(device.root / "mnt/state") == {"maxd/a": "", "maxd-agents/b": ""}


def test_it_moves_in_a_chroot_whose_mounts_the_kernel_does_not_list(device):
    device.sh("mount -t tmpfs nothing /proc; maxd storage /mnt/state; umount /proc")
    assert files_in(device.root / "mnt/state") == STORED


def test_with_nothing_writable_agents_write_to_memory_which_a_move_keeps(device):
    device.read_only("/var/lib")
    assert "/var/lib cannot be written, so what changes in /var/lib/maxd-agents is forgotten" in device.boot()
    assert device.sh("stat -c '%U %G %a' /var/lib/maxd") == "maxd maxd 700\n"  # or systemd would try to change it
    assert "Read-only" in device.sh("touch /var/lib/maxd/a", status=1)
    finding = device.sh(f"{sys.executable} -Bc '{STORAGE_FINDING}'")
    assert "forgets changes to volume, mute" in finding and "timers" in finding and "maxd storage /data/maxd" in finding
    device.sh("mkdir /var/lib/maxd-agents/house; echo -n paired >/var/lib/maxd-agents/house/key")
    device.sh("mount -o remount,bind,rw /var/lib; maxd storage /mnt")
    assert files_in(device.root / "mnt") == STORED | {"maxd-agents/house/key": "paired"}
    assert not files_in(device.root / "var/lib")


def test_a_read_only_tmp_gets_memory(device):
    device.sh("mount --bind /tmp /tmp")
    device.read_only("/tmp")
    device.boot()
    assert device.sh("touch /tmp/a; stat -c %a /tmp; ls /tmp") == "1777\na\n"


async def test_a_missing_partition_is_not_taken_for_a_new_device(device):
    device.sh("maxd storage /mnt/state; umount /mnt; mount -t tmpfs -o ro root /mnt")
    device.read_only("/var/lib")
    assert "/mnt/state is not there" in device.boot()
    policy = {"audio": {"enabled": False}, "agents": {"timer": {}}}
    async with simulate(policy, env={"STATE_DIRECTORY": str(device.root / "var/lib/maxd")}) as sim:
        state = await sim.state()
        assert state["read_only_state"] and state["muted"] and "/mnt/state is not there" in state["settings_problem"]
        with pytest.raises(NotSaved):
            await sim.device("SetMuted", False)
        assert not (await sim.state())["muted"]


def test_a_command_that_would_change_a_read_only_etc_changes_nothing(device):
    device.read_only("/etc")
    for command in ("storage /mnt/state", "agent add timer", "agent remove timer --purge", "speech --voice x"):
        output = device.sh(f"maxd {command}", status=1)
        assert "read-only file system, so nothing was changed" in output and "remount,rw /etc" in output
    assert (files_in(device.root / "var/lib"), files_in(device.root / "mnt")) == (STORED, {})
    assert "in /var/lib" in device.sh("maxd storage")


def test_a_full_partition_leaves_everything_where_it_was(device):
    device.sh("mount -o remount,size=64k /mnt; head -c 200000 /dev/zero >/var/lib/maxd/large")
    before = files_in(device.root / "var/lib")
    assert "No space left" in device.sh("maxd storage /mnt/state", status=1)
    assert (files_in(device.root / "var/lib"), files_in(device.root / "mnt")) == (before, {})
    assert not (device.root / at.STORAGE_DROP_IN.relative_to("/")).exists()
