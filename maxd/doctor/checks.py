"""The checks, in the order in which one fault would cause the next."""

import asyncio
import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maxd import models
from maxd.alsa.levels import KEEP
from maxd.bus.connection import Connection
from maxd.bus.proxy import Proxy
from maxd.doctor import Finding, cards, listening, mixer, storage
from maxd.doctor.language import check_language
from maxd.errors import DaemonUnavailable, MaxdError, NotAuthorized
from maxd.focus.terms import DEVICE
from maxd.hearing.path import Hearing
from maxd.install.system import MODELS, UNITS, starts_at_boot, state_folder_in
from maxd.policy.boards import board_of
from maxd.policy.document import Document
from maxd.policy.load import Loaded, load_policy
from maxd.policy.schema import Audio
from maxd.testing import simulate

if TYPE_CHECKING:
    from maxd.doctor.panel import PanelTest  # it needs the extra panel

PATIENCE = 10
State = dict[str, Any]


class Doctor:
    def __init__(self, bus: str, report: Callable[[Finding], None], *, with_sound: bool, fix: bool = False) -> None:
        self._fix = fix
        self._bus, self._report, self._with_sound = bus, report, with_sound
        self._is_service = bus == "system" and (UNITS / "maxd.service").exists() and bool(shutil.which("systemctl"))
        self._loaded: Loaded | None = None

    async def examine(self, policy_file: Path | None) -> None:
        if self._is_service:
            os.environ.setdefault("MAXD_MODELS", str(MODELS))  # the service cannot use those in this user's home
        loaded = self._loaded = self._check_policy(policy_file)
        if self._is_service:
            self._report(storage.check_storage(state_folder_in(Path("/"))))
        audio = loaded.policy.audio if loaded else Audio(mixer=KEEP)
        try:
            state = await self._check_daemon()
        except MaxdError:  # reported; it is there, and holds the cards
            return self._report(Finding("skipped", "audio", "it cannot be checked without the daemon's help"))
        if state:
            self._check_state(state)
        if state["audio"]["speaker"] == "off" if state else not audio.enabled:
            return self._report(Finding("skipped", "audio", "the policy has audio.enabled set to false"))
        if not all(name.startswith("room:") for name in (audio.input, audio.output)):
            self._report(cards.check_cards())
            self._report_all(mixer.check_board(board_of(Document(policy_file)) if loaded and policy_file else None))
        if state:
            return await self._check_audio(self._bus, state, audio)
        self._report_all(cards.check_own_access())
        # A daemon of its own, with no agents, opens the cards just as the real one would.
        try:
            async with simulate({"audio": audio.model_dump()}) as stand_in:
                return await self._check_audio(stand_in.bus, await stand_in.state(), audio)
        except (MaxdError, OSError) as error:
            text = f"it could not be checked without the daemon ({error})"
            return self._report(Finding("fault", "audio", text, "start the daemon, and run this again"))

    async def test_panel(self, test: PanelTest) -> None:
        """Call it after `examine`. A test that was asked for and cannot be made is a fault."""
        try:
            if not self._loaded:
                raise MaxdError("there is no policy to say which lights and buttons there are: see the finding policy")
            async with contextlib.aclosing(test.findings(self._loaded, is_service=self._is_service)) as findings:
                async for finding in findings:
                    self._report(finding)
        except MaxdError as error:
            self._report(self._fault("panel", str(error)))

    def _report_all(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._report(finding)

    def _check_policy(self, file: Path | None) -> Loaded | None:
        if file is None:
            self._report(
                Finding("skipped", "policy", "none is installed, so defaults are assumed", "name it with --config")
            )
            return None
        try:
            loaded = load_policy(file, system_bus=self._bus == "system", need_models=False)
        except MaxdError as error:
            line = re.match(rf"{re.escape(str(file))}:([0-9]+): ", str(error))
            numbers: dict[str, float] = {"line": int(line[1])} if line else {}
            self._report(Finding("fault", "policy", str(error), "correct that, then run maxd reload", numbers))
            return None
        self._report(Finding("ok", "policy", str(file)))
        self._report_all(check_language(loaded.policy.language))
        if self._bus == "system":
            self._report_all(cards.check_agents_access(loaded.uids))
        if loaded.policy.audio.enabled:
            self._report(_check_models([binding.word for binding in loaded.bindings.values()], self._is_service))
        return loaded

    async def _check_daemon(self) -> State | None:
        """None if it is not running. Raises if it is, but will not say how it fares."""
        try:
            (await Connection.open(self._bus)).close()
        except DaemonUnavailable as error:
            self._report(self._fault("bus", str(error)))
            return None
        self._report(Finding("ok", "bus", self._bus))
        try:
            async with asyncio.timeout(PATIENCE):
                with await Proxy.connect(self._bus) as daemon:
                    state: State = await daemon.device("GetState")
        except DaemonUnavailable:
            self._report(self._why_not_running())
            return None
        except NotAuthorized as error:
            self._report(self._fault("permissions", str(error)))
            raise
        except TimeoutError:
            self._report(Finding("fault", "daemon", f"it did not answer within {PATIENCE} s", "restart it"))
            raise DaemonUnavailable from None
        text = "it is running, and this user may operate the device"
        self._report(Finding("ok", "daemon", text, numbers={"volume_percent": state["volume"] * 100}))
        return state

    def _check_state(self, state: State) -> None:
        if problem := state.get("settings_problem"):
            self._report(self._fault("settings", problem))
        if (folder := state.get("read_only_state")) and not self._is_service:
            self._report(storage.read_only_state(folder))
        for id, presence in state["agents"].items():
            numbers = {"missed_deadlines": state.get("missed_deadlines", {}).get(id, 0)}
            if presence == "running":
                self._report(Finding("ok", "agents", f"{id} is running", numbers=numbers))
            elif presence == "startable" and not (self._is_service and starts_at_boot(id)):
                self._report(Finding("ok", "agents", f"{id} starts on demand", numbers=numbers))
            else:
                text = f"{id} is {'unresponsive' if presence == 'unresponsive' else 'not running'}"
                fix = f"see why with: systemctl status maxd-agent@{id}"
                by_hand = f"start its program anew, with MAXD_BUS={self._bus}"
                self._report(Finding("warning", "agents", text, fix if self._is_service else by_hand, numbers))

    async def _check_audio(self, bus: str, state: State, audio: Audio) -> None:
        # A microphone that gives zeros is open, and its other channels are worth a look.
        is_open = {part: status == "ok" or "only zeros" in status for part, status in state["audio"].items()}
        for part, status in state["audio"].items():
            if is_open[part]:
                name, card = audio.output if part == "speaker" else audio.input, state.get("cards", {}).get(part)
                text = f"{name} is open" + (f", on the card {card}" if card and card != name else "")
                self._report(Finding("ok", part, text, numbers={"glitches": state.get("glitches", {}).get(part, 0)}))
            else:
                self._report(self._fault(part, status))
                self._report_all(cards.explain_holders(part))
        self._report_all(mixer.check_levels(state.get("cards", {}), audio.right_mixer, fix=self._fix))
        if not is_open["microphone"]:
            return self._report(Finding("skipped", "levels", "there is no microphone"))
        if state["muted"]:
            return self._report(Finding("warning", "levels", "the microphone is muted", "maxd unmute"))
        obstacle = self._obstacle_to_sound(state, is_open["speaker"])
        try:
            measurement = await listening.measure(bus, with_sound=not obstacle)
        except (TimeoutError, MaxdError) as error:
            cause = str(error) or "the sound stopped moving"
            return self._report(Finding("fault", "levels", f"the test was cut short: {cause}", "run it again"))
        return self._report_all([*listening.judge(measurement, audio), *filter(None, [obstacle])])

    def _obstacle_to_sound(self, state: State, has_speaker: bool) -> Finding | None:
        if not self._with_sound or not has_speaker:
            return Finding("skipped", "loop", "no test sound was played")
        if not state["volume"]:
            return Finding("warning", "loop", "the volume is 0", "maxd volume 50%")
        is_taken = "dialog" in state or state.get("setup", DEVICE) != DEVICE
        if is_taken or any(each["type"] != "content" for each in state["activities"]):
            return Finding("skipped", "loop", "the device is in use", "run it again when only music plays, or nothing")
        return None

    def _fault(self, area: str, message: str) -> Finding:
        """maxd words its errors as "cause: fix"."""
        cause, _, fix = message.partition(": ")
        log = "journalctl -u maxd" if self._is_service else "what maxd run prints"
        return Finding("fault", area, cause, fix or f"wait a moment; if it lasts, see {log}")

    def _why_not_running(self) -> Finding:
        if not self._is_service:
            fix = "install it with maxd install, or start maxd run"
            by_hand = f"maxd run --config FILE --bus {self._bus}"
            return Finding("fault", "daemon", "it is not running", fix if self._bus == "system" else by_hand)
        show = ["systemctl", "show", "--value", "--property=Result", "maxd.service"]
        result = subprocess.run(show, capture_output=True, text=True).stdout.strip()
        if result in ("", "success"):
            return Finding("fault", "daemon", "it is not running", "sudo systemctl start maxd")
        fix = "see why with journalctl -u maxd, then start it"
        return Finding("fault", "daemon", f"its service failed ({result})", fix)


def _check_models(words: list[models.Word], is_service: bool) -> Finding:
    fetch = "sudo maxd models fetch" if is_service else "maxd models fetch"
    if all(word.model.parent == models.OWN_WORDS for word in words):
        return Finding("warning", "models", "the policy has no wake word", "give an agent wake_words")
    if missing := [word.name for word in words if not word.model.is_absolute()]:
        return Finding("fault", "models", f"{', '.join(missing)}: not in {models.model_folder()}", fetch)
    try:
        Hearing(words)
    except MaxdError as error:
        return Finding("fault", "models", str(error), f"replace the file; for a default model: {fetch} --force")
    return Finding("ok", "models", ", ".join(word.name for word in words))
