"""The monitor on a terminal, and as lines for a pipe or a file."""

import time
from collections import deque
from collections.abc import Iterator

from rich.console import Console
from rich.live import Live
from rich.text import Text

from maxd.bus.follower import State, StateFollower
from maxd.bus.summary import claims, sections
from maxd.common.text import printable
from maxd.monitor.readings import Peak, Readings

FLOOR_DB, LOUD_DB, MOST_ECHO_DB = -80, -9, 40
HEADING, FIGURES, LONGEST_NAME, LONGEST_BAR = 12, 21, 20, 60
HEALTH = ("Setup", "Agents", "Speaker", "Microphone", "Settings")


def summary(follower: StateFollower) -> list[tuple[str, str]]:
    if follower.state is None:
        return [("Waiting", follower.problem or "connecting")]
    health = [(heading, "; ".join(lines)) for heading, lines in sections(follower.state) if heading in HEALTH and lines]
    return [*health, ("Claims", "; ".join(claims(follower.state)) or "none")]


def against(score: float, threshold: float) -> str:
    """The score is rounded down, lest a miss read 0.50 of 0.50."""
    return f"{int(score * 100) / 100:.2f} of {threshold:0<4g}"


def why_silent(state: State) -> str:
    status = state["audio"]["microphone"]
    if status == "off":
        return "nothing: audio.enabled is false"
    return "nothing while muted" if state["muted"] else "nothing yet" if status == "ok" else "nothing: no microphone"


class Lines:
    """A line for each change and each peak, and one of levels a second."""

    def __init__(self, follower: StateFollower, readings: Readings) -> None:
        self._follower, self._readings = follower, readings
        self._said: list[tuple[str, str]] = []
        self._pending: list[tuple[str, str]] = []
        self._levels_due = 0.0

    def changed(self) -> None:
        now = summary(self._follower)
        self._pending += [line for line in now if line not in self._said]
        self._said = now

    def show(self, peaks: list[Peak]) -> None:
        self._pending += [
            ("Peak", f"{peak.word} {against(peak.score, peak.threshold)}, {peak.verdict}") for peak in peaks
        ]
        if (recent := self._readings.recent) and time.monotonic() >= self._levels_due:
            self._levels_due = time.monotonic() + 1
            levels = " ".join(f"{high:.0f}" for _, high in self._readings.levels())
            self._pending.append(("Levels", f"{levels} dB, echo reduction {recent[-1]['echo_reduction']:.0f} dB"))
        for heading, line in self._pending:
            print(f"{time.strftime('%H:%M:%S')} {heading:<{HEADING}}{printable(line)}", flush=True)
        self._pending.clear()


class Screen:
    """Claims and peaks come and go, so they stand below the meters."""

    def __init__(self, follower: StateFollower, readings: Readings, console: Console) -> None:
        self.live = Live(console=console, screen=True, auto_refresh=False)
        self._follower, self._readings, self._console = follower, readings, console
        self._peaks: deque[Peak] = deque(maxlen=50)
        self._drawn: object = None

    def show(self, peaks: list[Peak]) -> None:
        self._peaks.extendleft(peaks)
        rows = [
            Text.assemble((f"{'' if number else heading:<{HEADING}}", "bold"), row)
            for heading, section in self._sections()
            for number, row in enumerate(section)
        ]
        if (drawn := (rows, self._console.size)) != self._drawn:
            self._drawn = drawn
            self.live.update(Text("\n", no_wrap=True, overflow="crop").join(rows), refresh=True)

    def _sections(self) -> Iterator[tuple[str, list[Text]]]:
        state, gap = self._follower.state, ("", [Text()])
        for heading, line in summary(self._follower):
            if heading != "Claims":
                calm = heading == "Agents" or (line.startswith(("ok", "off")) and "MUTED" not in line)
                text = Text(printable(line), "" if calm else "red")
                yield heading, list(text.wrap(self._console, max(20, self._console.width - HEADING)))
        yield gap
        if state:
            live = self._readings.recent and not state["muted"]
            yield from self._meters() if live else [("Hearing", [Text(why_silent(state))])]
            yield gap
            yield (
                "Claims",
                [Text(printable(f"{n}. {line}")) for n, line in enumerate(claims(state), 1)] or [Text("none")],
            )
            yield gap
        width = max((len(peak.word) for peak in self._peaks), default=0)
        yield "Peaks", [_peak(peak, width) for peak in self._peaks] or [Text("none yet: say a wake word", "dim")]

    def _meters(self) -> Iterator[tuple[str, list[Text]]]:
        scores, echo = self._readings.scores(), self._readings.recent[-1]["echo_reduction"]
        names = min(LONGEST_NAME, max(len(name) for name in [*scores, "channel 00"]))
        width = max(5, min(LONGEST_BAR, self._console.width - HEADING - names - FIGURES - 2))
        full, held, empty, mark = "#=.|" if self._console.options.ascii_only else "█▒·│"

        def row(name: str, now: float, high: float, style: str, figures: str, threshold: float | None = None) -> Text:
            cells = (full * round(width * min(max(now, 0), 1))).ljust(round(width * min(high, 1)), held)
            bar = Text.assemble((cells, style), (empty * (width - len(cells)), "dim"))
            if threshold is not None:
                at = min(width - 1, int(width * threshold))
                bar = Text.assemble(bar[:at], (mark, "bold"), bar[at + 1 :])
            return Text.assemble(f"{printable(name):<{names}.{names}} ", bar, f" {figures}")

        def level(channel: int, now: float, high: float) -> Text:
            style, figures = "red" if high > LOUD_DB else "cyan", f"{now:4.0f} dB  high {high:4.0f}"
            return row(f"channel {channel}", 1 - now / FLOOR_DB, 1 - high / FLOOR_DB, style, figures)

        def score(word: str, now: float, high: float, threshold: float) -> Text:
            style = "green" if high >= threshold else "yellow"
            return row(word, now, high, style, f"high {against(high, threshold)}", threshold)

        yield "Levels", [level(channel, *pair) for channel, pair in enumerate(self._readings.levels())]
        yield "Echo", [row("reduction", echo / MOST_ECHO_DB, 0, "blue", f"{echo:4.0f} dB")]
        yield "Words", [score(word, *three) for word, three in scores.items()] or [Text("the policy has none")]


def _peak(peak: Peak, width: int) -> Text:
    verdict = printable(peak.verdict), "green" if peak.reached else "yellow"
    return Text.assemble(
        f"{peak.clock}  {printable(peak.word):<{width}}  {against(peak.score, peak.threshold)}  ", verdict
    )
