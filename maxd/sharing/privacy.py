"""The user's answers, and the record of who got what kind of thing. Neither ever holds the thing itself."""

import time
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from maxd.common.stored import StoredFile
from maxd.errors import WrongState
from maxd.policy.sharing import Layer, Sharing, Trust

MAX_RECORDS = MAX_ANSWERS = 200  # for each receiver, so that one agent cannot push another's out
RECORD_DELAY = 60.0


class Flow(NamedTuple):
    giver: str
    receiver: str
    layer: Layer
    item: str = ""
    purpose: str = ""

    @property
    def question(self) -> "Flow":
        """What an answer is remembered for: an item and its purpose, but any other layer as a whole."""
        return self if self.layer is Layer.DATA else self.pair

    @property
    def pair(self) -> "Flow":
        return Flow(self.giver, self.receiver, self.layer)


class Entry(BaseModel):
    giver: str
    receiver: str
    layer: Layer
    item: str
    purpose: str
    time: float
    """The latest, in seconds since 1970."""

    @property
    def flow(self) -> Flow:
        return Flow(self.giver, self.receiver, self.layer, self.item, self.purpose)


class Answer(Entry):
    granted: bool


class Use(Entry):
    count: int


class Stored(BaseModel):
    version: Literal[1]
    answers: list[Answer]
    record: list[Use]


class Privacy:
    def __init__(self, folder: Path) -> None:
        self.policy = Sharing()
        self.file = StoredFile(folder / "privacy.json", self.export)
        stored = self.file.load(Stored, if_damaged="agents share nothing: run maxd privacy reset")
        self._damaged = bool(self.file.problem)  # it may have held a refusal
        self._answers = {answer.flow: answer for answer in (stored.answers if stored else [])}
        self._record = {use.flow: use for use in (stored.record if stored else [])}

    def export(self) -> Stored:
        return Stored(version=1, answers=list(self._answers.values()), record=list(self._record.values()))

    def verdict(self, flow: Flow) -> bool | None:
        """Whether it may pass; None if the user has to be asked. Their refusal beats the policy's `always`."""
        trust = self.policy.terms(flow.giver, flow.receiver, flow.layer).trust
        answers = [self._answers[key].granted for key in (flow.pair, flow.question) if key in self._answers]
        if self._damaged or trust is Trust.NEVER or not all(answers):
            return False
        return True if trust is Trust.ALWAYS or (trust is Trust.REMEMBER and answers) else None

    def answered(self, flows: list[Flow], granted: bool) -> None:
        """A no to a question that also covered something that is asked each time may have been about that alone."""
        kept = [flow for flow in flows if self.policy.terms(*flow[:3]).trust is Trust.REMEMBER]
        for flow in kept if granted or kept == flows else []:
            if sum(key.receiver == flow.receiver for key in self._answers) < MAX_ANSWERS:
                self._remember(flow.question, granted)
                self._save()

    def used(self, flow: Flow) -> None:
        earlier = self._record.pop(flow, None)
        self._record[flow] = Use(**flow._asdict(), time=time.time(), count=earlier.count + 1 if earlier else 1)
        theirs = [] if earlier else [key for key in self._record if key.receiver == flow.receiver]
        if len(theirs) > MAX_RECORDS:  # the commonest kind gives way, so that a flood of one cannot hide another
            ((commonest, _),) = Counter(key.pair for key in theirs).most_common(1)
            del self._record[next(key for key in theirs if key.pair == commonest)]
        self.file.save_within(RECORD_DELAY)

    def revoke(self, giver: str, receiver: str, layers: list[Layer]) -> None:
        for layer in layers:
            self._remember(Flow(giver, receiver, layer), granted=False)
        self._save()

    def reset(self, giver: str, receiver: str) -> None:
        """Forgets the answers for a pair. An empty name stands for any agent."""
        if self._damaged and (giver or receiver):
            raise WrongState("the stored answers are damaged, so only all of them can be reset: name no agent")
        self._answers = {
            flow: answer
            for flow, answer in self._answers.items()
            if not (giver in ("", flow.giver) and receiver in ("", flow.receiver))
        }
        self._damaged = False
        self._save()

    def erase(self) -> None:
        """Refusals stay, since erasing must not let more through."""
        self._record = {}
        self._answers = {flow: answer for flow, answer in self._answers.items() if not answer.granted}
        self._save()

    def _remember(self, flow: Flow, granted: bool) -> None:
        self._answers[flow] = Answer(**flow._asdict(), time=time.time(), granted=granted)

    def _save(self) -> None:
        if not self._damaged:  # or the next start would take the file for whole
            self.file.save()
