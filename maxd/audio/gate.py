"""Which agent gets which of the microphone's samples.

Blocks arrive a little after they were captured, so each tap judges samples by their time of capture: nothing said
before a tap was entitled to it gets through.
"""

import math
import socket
from dataclasses import dataclass, field

import structlog

from maxd.audio.messages import RATE, Captured
from maxd.audio.sockets import check_room, end_stream, hung_up, stream_pair
from maxd.errors import NotAuthorized, WrongState
from maxd.focus.claims import Activity, Claim, Dialog
from maxd.focus.state import FocusState
from maxd.focus.terms import ActivityType, DialogState, Permission

log = structlog.get_logger()

BACKLOG_SECONDS = 30


@dataclass(eq=False)
class Tap:
    agent: str
    claim: Claim | None
    """None for the standing stream of an agent with its own wake engine."""
    end: socket.socket | None = None
    """Without one it only collects, as a dialog's first tap does until the agent opens the microphone."""
    since: float = math.inf
    """What was captured before this is not for it."""
    backlog: bytearray = field(default_factory=bytearray)

    def may_exist(self, state: FocusState) -> bool:
        if self.claim is None:
            return self.agent in state.presence.running and state.allows(self.agent, Permission.OWN_WAKE_ENGINE)
        return self.claim is state.hearing_dialog() or self.claim in state.activities

    def may_hear(self, state: FocusState) -> bool:
        if state.deaf:
            return False
        if self.claim is None:
            in_others_setup = state.setup is not None and state.setup.actor != self.agent
            return not in_others_setup and (state.dialog is None or state.dialog.agent == self.agent)
        return self.claim is state.front


class MicrophoneGate:
    def __init__(self) -> None:
        self.taps: list[Tap] = []
        self.utterances: dict[Dialog, bytearray] = {}
        """What each live dialog heard when it last listened, which it may hand on."""
        self._dialog: Dialog | None = None
        self._first: Tap | None = None
        self._copy: Tap | None = None
        self._in_word: Dialog | None = None
        """The dialog whose wake word may still be going on."""

    def follow(self, state: FocusState, now: float) -> None:
        if (dialog := state.hearing_dialog()) is not self._dialog:
            self._dialog = dialog
            if dialog:
                self._first, self._copy = Tap(dialog.agent, dialog), Tap(dialog.agent, dialog)
                self.taps += [self._first, self._copy]
        if dialog and self._copy and dialog.state is DialogState.LISTENING:
            self.utterances[dialog] = self._copy.backlog
        if self.utterances:
            live = [] if state.muted else state.all_claims
            self.utterances = {dialog: audio for dialog, audio in self.utterances.items() if dialog in live}
        if not dialog:
            self._first = self._copy = None
        for tap in list(self.taps):
            if not tap.may_exist(state):
                self._end(tap)
            elif tap.may_hear(state):
                tap.since = min(tap.since, now)
            else:
                tap.since = math.inf
                if state.muted:
                    tap.backlog = bytearray(len(tap.backlog))

    def begin_with(self, dialog: Dialog, audio: bytes) -> None:
        """Starts a new dialog's audio at the end of its wake word, which `feed` may have yet to bring."""
        self._in_word = dialog
        for tap in self.taps:
            if tap.claim is dialog:
                tap.backlog, tap.since = bytearray(audio), -math.inf

    def open(self, claim: Claim) -> socket.socket:
        if isinstance(claim, Activity):
            if claim.type is not ActivityType.COMMUNICATION:
                raise WrongState("of the activities, only communication has the microphone")
        elif claim is not self._dialog or self._dialog.state is not DialogState.LISTENING:
            raise WrongState("a dialog has the microphone only while it listens")
        first = self._first
        unopened = first and first.claim is claim and first.end is None and first in self.taps
        return self._connect(first if first and unopened else Tap(claim.agent, claim))

    def open_standing(self, agent: str, state: FocusState) -> socket.socket:
        tap = Tap(agent, None)
        if not tap.may_exist(state):
            raise NotAuthorized(f"the policy does not allow {agent} {Permission.OWN_WAKE_ENGINE}")
        return self._connect(tap)

    def feed(self, block: Captured) -> None:
        for tap in list(self.taps):
            audio = block.audio
            if block.after_word is not None and self._in_word and tap.claim is self._in_word:
                audio = block.after_word
            start = block.time + (len(block.audio) - len(audio)) / 2 / RATE
            early = 2 * math.ceil(min(len(audio) / 2, max(0.0, (tap.since - start) * RATE)))
            if not isinstance(tap.claim, Dialog):
                tap.backlog += bytes(early)  # calls and standing streams keep time, with silence
            tap.backlog += audio[early:]
            self._flush(tap)
        if block.after_word != b"":
            self._in_word = None

    def close(self) -> None:
        for tap in list(self.taps):
            self._end(tap)

    def _connect(self, tap: Tap) -> socket.socket:
        for other in [other for other in self.taps if other.end and hung_up(other.end)]:
            self._end(other)
        check_room(sum(other.agent == tap.agent and other.end is not None for other in self.taps))
        tap.end, theirs = stream_pair()
        tap.end.shutdown(socket.SHUT_RD)
        if tap not in self.taps:
            self.taps.append(tap)
        self._flush(tap)
        return theirs

    def _flush(self, tap: Tap) -> None:
        try:
            if tap.end and tap.backlog:
                del tap.backlog[: tap.end.send(tap.backlog)]
        except BlockingIOError:
            pass
        except ConnectionError:
            return self._end(tap)
        if len(tap.backlog) > BACKLOG_SECONDS * RATE * 2:
            if tap.end:
                log.warning("stream_ended", agent=tap.agent, reason=f"{BACKLOG_SECONDS} s of microphone went unread")
            self._end(tap)
        return None

    def _end(self, tap: Tap) -> None:
        self.taps.remove(tap)
        if tap.end:
            end_stream(tap.end)
