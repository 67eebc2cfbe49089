"""What processes cost, as /proc has it."""

import re
from pathlib import Path


def family(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [pid, *(descendant for child in children for descendant in family(int(child)))]


def cpu_seconds(pids):
    threads = (thread for pid in pids for thread in Path(f"/proc/{pid}/task").iterdir())
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def megabytes(pids, kind="Pss"):
    return sum(_field(pid, "smaps_rollup", kind) for pid in pids) / 1024


def bytes_written(pids):
    """To storage."""
    return sum(_field(pid, "io", "write_bytes") for pid in pids)


def _field(pid, file, name):
    return int(re.search(rf"^{name}:\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)[1])
