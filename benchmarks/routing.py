"""Accuracy and speed of agent selection, beside keyword triggers.

DATA holds `manifests/*.yaml` and `requests.tsv`, whose lines are the right agent or "-", a tab, and the request.
"""

import asyncio
import os
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import click

from maxd.language.spelling import words_of
from maxd.policy.document import Document
from maxd.policy.manifest import Manifest
from maxd.policy.routing import DEFAULT_MODEL, Routing
from maxd.routing import model
from maxd.routing.router import Router

Requests = Sequence[tuple[str, str]]
NOBODY = "-"
TIMED = 500


class Keywords:
    """One pattern an agent, of the words that are used twice in its examples and mostly there. Most hits wins."""

    def __init__(self, manifests: Sequence[Manifest]) -> None:
        counts = {m.id: Counter(w for ps in m.intents.values() for p in ps for w in words_of(p)) for m in manifests}
        total = sum(counts.values(), Counter[str]())
        own = {id: [w for w, n in count.items() if n >= 2 and n >= 0.6 * total[w]] for id, count in counts.items()}
        self.patterns = {id: re.compile(rf"\b(?:{'|'.join(words)})\b") for id, words in own.items() if words}

    def first(self, text: str) -> str:
        text = " ".join(words_of(text))
        hits, id = max((len(pattern.findall(text)), id) for id, pattern in self.patterns.items())
        return id if hits else NOBODY


def load(data: Path) -> tuple[list[Manifest], Requests]:
    manifests = [Document(path).parse(Manifest) for path in sorted(data.glob("manifests/*.yaml"))]
    rows = (line.partition("\t") for line in (data / "requests.tsv").read_text().splitlines())
    return manifests, [(right, text) for right, _, text in rows]


def multiplied(manifests: Sequence[Manifest], count: int) -> list[Manifest]:
    """`count` agents, by copying under other ids."""
    return [manifests[n % len(manifests)].model_copy(update={"id": f"agent-{n}"}) for n in range(count)]


@asynccontextmanager
async def started(manifests: Sequence[Manifest], cache: Path, name: str) -> AsyncIterator[Router]:
    router = Router(cache)
    try:
        router.configure(Routing(model=name, deadline=30), {}, [manifest.id for manifest in manifests])
        for manifest in manifests:
            router.declare(manifest.id, manifest)
        await router.ready()
        if router.status != "ok":
            raise click.ClickException(router.status)
        yield router
    finally:
        router.close()


async def firsts(manifests: Sequence[Manifest], requests: Requests, cache: Path, method: str) -> list[str]:
    if method == "keywords":
        keywords = Keywords(manifests)
        return [keywords.first(text) for _, text in requests]
    ids = [manifest.id for manifest in manifests]
    async with started(manifests, cache, method) as router:
        answers = [await router.select(text, available=ids) for _, text in requests]
    return [choices[0].id if choices else NOBODY for choices in answers]


def shares(pairs: Sequence[tuple[str, str]]) -> str:
    right = statistics.mean(first == wanted for wanted, first in pairs if wanted != NOBODY)
    wrong = statistics.mean(first not in (wanted, NOBODY) for wanted, first in pairs if wanted != NOBODY)
    declined = statistics.mean(first == NOBODY for wanted, first in pairs if wanted == NOBODY)
    return f"right {right:6.1%}  wrong {wrong:5.1%}  declined {declined:6.1%}"


async def accuracy(manifests: Sequence[Manifest], requests: Requests, cache: Path, method: str) -> None:
    pairs = list(zip((right for right, _ in requests), await firsts(manifests, requests, cache, method), strict=True))
    for label, part in ("all", pairs), ("odd lines", pairs[::2]), ("even lines", pairs[1::2]):
        print(f"{method:<24}  {label:<22}  {shares(part)}")
    # On a small device, what the absent agents would have taken is out of scope too.
    chance, pairs = random.Random(1), []
    for size in 2, 3, 2, 3, 2, 3:
        few = [
            manifest.model_copy(update={"intents": {name: ps[:3] for name, ps in manifest.intents.items()}})
            for manifest in chance.sample(manifests, size)
        ]
        ids, sample = {manifest.id for manifest in few}, chance.sample(requests[1::2], min(600, len(requests) // 2))
        wanted = (right if right in ids else NOBODY for right, _ in sample)
        pairs += zip(wanted, await firsts(few, sample, cache, method), strict=True)
    print(f"{method:<24}  {'2-3 agents, 3 examples':<22}  {shares(pairs)}")


def worker_costs() -> tuple[float, int]:
    """The CPU seconds that the newest child has used, and its peak memory in MB."""
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()]
    folder = Path("/proc", children[-1])
    ticks = sum(map(int, (folder / "stat").read_text().split()[13:15]))
    peak = re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text())
    return ticks / os.sysconf("SC_CLK_TCK"), int(peak[0]) // 1024


async def speed(originals: Sequence[Manifest], requests: Requests, cache: Path, name: str, count: int) -> None:
    manifests = multiplied(originals, count)
    ids, texts = (
        [manifest.id for manifest in manifests],
        [text for _, text in random.Random(1).choices(requests, k=TIMED)],
    )
    async with started(manifests, cache, name):
        cold, _ = worker_costs()
    times = []
    async with started(manifests, cache, name) as router:
        (warm, _), own = worker_costs(), time.process_time()
        for text in texts:
            began = time.perf_counter()
            await router.select(text, available=ids)
            times.append(1000 * (time.perf_counter() - began))
        own, (used, megabytes) = time.process_time() - own, worker_costs()
    keywords = Keywords(originals)
    patterns = list(keywords.patterns.values())  # copies have no words of their own
    keywords.patterns = {id: patterns[n % len(patterns)] for n, id in enumerate(ids)}
    began = time.process_time()
    for text in texts:
        keywords.first(text)
    print(
        f"{count:3} agents  p50 {statistics.median(times):.1f} ms  p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms  "
        f"CPU: caller {1000 * own / TIMED:.2f} ms  worker {1000 * (used - warm) / TIMED:.2f} ms  "
        f"keywords {1000 * (time.process_time() - began) / TIMED:.2f} ms  "
        f"first start {cold:.1f} s  restart {warm:.1f} s  worker's peak {megabytes} MB"
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", "name", default=DEFAULT_MODEL, show_default=True)
@click.option("--only", type=click.Choice(["accuracy", "speed"]))
def main(data: Path, name: str, only: str | None) -> None:
    manifests, requests = load(data)
    if model.missing(name):
        model.fetch(name)
    with tempfile.TemporaryDirectory() as cache:
        for method in dict.fromkeys(["keywords", model.NO_MODEL, name]) if only != "speed" else ():
            asyncio.run(accuracy(manifests, requests, Path(cache), method))
        for count in (10, 30, 100) if only != "accuracy" else ():
            asyncio.run(speed(manifests, requests, Path(cache, str(count)), name, count))


if __name__ == "__main__":
    main()
