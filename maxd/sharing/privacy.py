"""The user's answers, and the record of who got what kind of thing. Neither ever holds the thing itself."""

import contextlib
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from maxd.common.files import replace_content
from maxd.common.versioned import DamagedFile, read_versioned
from maxd.core.clock import Clock
from maxd.core.stored import VERSION, StoredFile
from maxd.errors import WrongState
from maxd.policy.load import Loaded
from maxd.policy.sharing import ANY, EVERY_GIVER, HANDED_LAYERS, Layer, SharingRules, Trust

MAX_RECORDS = MAX_ANSWERS = 200  # for each receiver, so that one agent cannot push another's out
RECORD_DELAY = 60.0
FILE = "privacy.json"


class Flow(NamedTuple):
    """Something that would pass from one agent to another."""

    giver: str
    receiver: str
    layer: Layer
    item: str = ""
    purpose: str = ""

    @property
    def question(self) -> Flow:
        """What an answer is remembered for: an item and its purpose, but any other layer as a whole."""
        return self if self.layer is Layer.DATA else self.pair

    @property
    def pair(self) -> Flow:
        return Flow(self.giver, self.receiver, self.layer)

    @property
    def from_every_giver(self) -> Flow:
        return Flow(EVERY_GIVER, self.receiver, self.layer)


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


class StoredPrivacy(BaseModel):
    version: Literal[1]
    answers: list[Answer]
    record: list[Use]
    users: dict[str, int] = {}
    """The Unix user of each agent, so that another program under the same id does not inherit a yes."""


def end_stored_yeses(folder: Path, agent: str) -> None:
    """Call it only while no daemon runs."""
    path = folder / FILE
    with contextlib.suppress(DamagedFile):  # that holds no yes
        if stored := read_versioned(path, StoredPrivacy, "version", VERSION):
            stored.answers = [a for a in stored.answers if not a.granted or agent not in (a.giver, a.receiver)]
            replace_content(path, stored.model_dump_json().encode())


class Privacy:
    """While its file cannot be read, nothing passes, because the file may hold a refusal."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        self.policy = SharingRules()
        self.file = StoredFile(folder / FILE, StoredPrivacy, self.export, clock)
        stored = self.file.loaded or StoredPrivacy(version=1, answers=[], record=[])
        self._answers = {answer.flow: answer for answer in stored.answers}
        self._record = {use.flow: use for use in stored.record}
        self._users = stored.users

    @property
    def problem(self) -> str:
        if self.file.damaged:
            return f"{self.file.problem}, so agents share nothing: maxd privacy reset replaces it"
        return f"agents share nothing, because {self.file.problem}" if self.file.unreadable else self.file.problem

    def configure(self, loaded: Loaded) -> None:
        """A yes ends with either of its agents."""
        self.policy = loaded.policy.sharing_rules()
        same = {agent for agent, uid in loaded.uids.items() if self._users.get(agent, uid) == uid} | {EVERY_GIVER}
        self._users = dict(loaded.uids)
        if self._forget(lambda answer: answer.granted and not {answer.giver, answer.receiver} <= same):
            self.file.changed()

    def export(self) -> StoredPrivacy:
        answers, record = list(self._answers.values()), list(self._record.values())
        return StoredPrivacy(version=1, answers=answers, record=record, users=self._users)

    def verdict(self, flow: Flow) -> bool | None:
        """Whether it may pass; None if the user has to be asked. Their refusal beats the policy's `always`."""
        terms = self.policy.terms(flow.giver, flow.receiver, flow.layer)
        keys = (flow.from_every_giver, flow.pair, flow.question)
        answers = {key: self._answers[key].granted for key in keys if key in self._answers}
        unknown_agent = not {flow.giver, flow.receiver} <= self._users.keys()
        if self.file.unreadable or unknown_agent or terms.trust is Trust.NEVER or not all(answers.values()):
            return False
        agreed = flow.question in answers or (flow.from_every_giver in answers and not terms.from_rule)
        return True if terms.trust is Trust.ALWAYS or (terms.trust is Trust.REMEMBER and agreed) else None

    def answered(self, flows: list[Flow], granted: bool) -> None:
        """A no to a question that also covered something that is asked each time may have been about that alone."""
        kept = [flow for flow in flows if self.policy.terms(*flow[:3]).trust is Trust.REMEMBER]
        for flow in kept if granted or kept == flows else []:
            # Not if the user has revoked it, or its agent has gone, since the question was put.
            if self.verdict(flow) is None and sum(k.receiver == flow.receiver for k in self._answers) < MAX_ANSWERS:
                for_all = self.policy.terms(*flow[:3]).any_giver
                self._remember(flow.from_every_giver if for_all else flow.question, granted)

    def used(self, flow: Flow) -> None:
        earlier = self._record.pop(flow, None)
        self._record[flow] = Use(**flow._asdict(), time=time.time(), count=earlier.count + 1 if earlier else 1)
        theirs = [] if earlier else [key for key in self._record if key.receiver == flow.receiver]
        if len(theirs) > MAX_RECORDS:  # the commonest kind gives way, so that a flood of one cannot hide another
            ((commonest, _),) = Counter(key.pair for key in theirs).most_common(1)
            del self._record[next(key for key in theirs if key.pair == commonest)]
        self.file.changed(save_within=RECORD_DELAY)

    def allow(self, receiver: str) -> list[Flow]:
        """The owner's yes to requests from every giver, in place of all earlier answers about them.

        It cannot overrule the policy's `never` or `ask`. Returns the flows that these still hold back.
        """
        self._check_readable()
        self._forget(lambda answer: answer.receiver == receiver and answer.layer in HANDED_LAYERS)
        for layer in HANDED_LAYERS:
            self._remember(Flow(EVERY_GIVER, receiver, layer), granted=True)
        flows = [Flow(giver, receiver, layer) for giver in self._users if giver != receiver for layer in HANDED_LAYERS]
        for flow in flows:
            terms = self.policy.terms(*flow[:3])
            if terms.from_rule and terms.trust is Trust.REMEMBER:
                self._remember(flow, granted=True)
        return [flow for flow in flows if not self.verdict(flow)]

    def revoke(self, giver: str, receiver: str, layers: list[Layer]) -> None:
        """The giver `any` stands for every agent, also for one that is added later."""
        self._check_readable()
        for layer in layers:
            self._remember(Flow(EVERY_GIVER if giver == ANY else giver, receiver, layer), granted=False)

    def reset(self, giver: str, receiver: str) -> None:
        """Forgets the answers for a pair. An empty name stands for any agent, and so does the giver `any`.

        A yes for every giver covers the pair, so it goes too. Such a no stays, since it also holds the others back.
        """
        if not giver and not receiver:
            self.file.replace_damaged()
        self._check_readable()
        giver = "" if giver == ANY and ANY not in self._users else giver
        self._forget(lambda answer: giver in ("", answer.giver) and receiver in ("", answer.receiver))
        self._forget(
            lambda answer: answer.granted and answer.giver == EVERY_GIVER and receiver in ("", answer.receiver)
        )
        self.file.changed()

    def forget_answers(self, giver: str, receiver: str, granted: bool) -> None:
        """Only the yeses, or only the refusals, that are stored under this very giver."""
        self._check_readable()
        self._forget(lambda answer: (answer.giver, answer.receiver, answer.granted) == (giver, receiver, granted))
        self.file.changed()

    def erase(self) -> None:
        """Refusals stay, since erasing must not let more through."""
        self._check_readable()
        self._record = {}
        self._forget(lambda answer: answer.granted)
        self.file.changed()

    def _check_readable(self) -> None:
        if self.file.unreadable:
            raise WrongState(self.problem)

    def _remember(self, flow: Flow, granted: bool) -> None:
        self._answers[flow] = Answer(**flow._asdict(), time=time.time(), granted=granted)
        self.file.changed()

    def _forget(self, condition: Callable[[Answer], bool]) -> int:
        """Returns how many answers that was."""
        before = len(self._answers)
        self._answers = {flow: answer for flow, answer in self._answers.items() if not condition(answer)}
        return before - len(self._answers)
