"""Whether a request for a dialog may end the one in progress."""

from collections import defaultdict, deque
from enum import Enum, auto
from functools import partial

from maxd.errors import Denied
from maxd.focus.claims import Chain, Dialog
from maxd.focus.rules import Rules
from maxd.focus.terms import DialogState, Priority

STRIKES, STRIKE_WINDOW, BAN = 10, 60.0, 60.0


class Verdict(Enum):
    DENY = auto()
    GRANT = auto()
    POLICY = auto()


DENY, GRANT, POLICY = Verdict

COLUMNS = [(True, Priority.NORMAL), (True, Priority.HIGH), (False, Priority.NORMAL), (False, Priority.HIGH)]
# fmt: off
VERDICTS = {
    #                       same agent     other agent
    #                       normal high    normal  high
    DialogState.STARTED:   (DENY,  DENY,   DENY,   DENY),
    DialogState.LISTENING: (DENY,  GRANT,  DENY,   POLICY),
    DialogState.THINKING:  (DENY,  GRANT,  DENY,   POLICY),
    DialogState.SPEAKING:  (GRANT, GRANT,  POLICY, POLICY),
}
# fmt: on


def judge(old: Chain | None, new: Dialog, priority: Priority, by_user: bool, rules: Rules) -> str:
    """Returns why the request is granted, or raises `Denied`. Neither text names the other agent."""
    if old is None:
        return "the floor was free"
    state = old.dialog.state
    if by_user and not old.by_user:
        return "the user interrupts a dialog that they did not open"
    if by_user and state is DialogState.LISTENING and (old.dialog.has_spoken or old.dialog.handed_over):
        # Otherwise the words meant for this agent would go to the one that asked a question.
        return "the user interrupts a follow-up"
    if old.is_event and new.level < old.level:
        raise Denied(f"a {priority} request cannot interrupt an event of a higher level")
    verdict = VERDICTS[state][COLUMNS.index((old.dialog.agent == new.agent, priority))]
    if verdict is DENY:
        raise Denied(f"a {priority} request cannot interrupt a dialog that is {state}")
    if verdict is POLICY and not rules.barge_in[priority]:
        raise Denied(f"another dialog is {state}, and the policy's barge_in.{priority} is deny")
    return f"a {priority} request interrupts a dialog that is {state}"


class Strikes:
    """Bans an agent whose own dialogs keep running out or being stopped, so that it cannot hog the floor."""

    def __init__(self) -> None:
        self._times: defaultdict[str, deque[float]] = defaultdict(partial(deque, maxlen=STRIKES))

    def add(self, agent: str, now: float) -> None:
        self._times[agent].append(now)

    def check(self, agent: str, now: float) -> None:
        times = self._times[agent]
        if len(times) == STRIKES and times[-1] - times[0] <= STRIKE_WINDOW and now < times[-1] + BAN:
            raise Denied(
                f"{STRIKES} of this agent's dialogs ran out or were stopped within a minute; "
                f"ask again in {times[-1] + BAN - now:.0f} s"
            )
