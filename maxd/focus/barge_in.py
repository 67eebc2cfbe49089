"""Whether a request for a dialog may end the one in progress."""

from enum import Enum, auto

from maxd.errors import Denied
from maxd.focus.claims import Chain, Dialog
from maxd.focus.state import FocusState
from maxd.focus.terms import DialogState, Permission, Priority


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


def judge(state: FocusState, new: Dialog, priority: Priority, by_user: bool) -> str:
    """Returns why the request is granted, or raises `Denied`. Neither text names the other agent."""
    old = state.chain
    if old is None:
        return "the floor was free"
    if by_user:
        return _judge_user(state, old, new)
    if is_hogged(state) and new.agent != old.dialog.agent:
        return "the dialog in progress has been silent for too long"
    old_state = old.dialog.state
    if old.is_event and new.level < old.level:
        raise Denied(f"a {priority} request cannot interrupt an event of a higher level")
    verdict = VERDICTS[old_state][COLUMNS.index((old.dialog.agent == new.agent, priority))]
    if verdict is DENY:
        raise Denied(f"a {priority} request cannot interrupt a dialog that is {old_state}")
    if verdict is POLICY and not state.rules.barge_in[priority]:
        raise Denied(f"another dialog is {old_state}, and the policy's barge_in.{priority} is deny")
    permitted = priority is Priority.HIGH or state.allows(new.agent, Permission.HIGH_PRIORITY)
    if old.by_user and not permitted and any(dialog.agent != new.agent for dialog in old.dialogs):
        raise Denied("it takes the permission high_priority to interrupt what the user asked for")
    return f"a {priority} request interrupts a dialog that is {old_state}"


def is_hogged(state: FocusState) -> bool:
    """An agent holds the floor of its own accord, and does nothing with it."""
    old = state.chain
    return old is not None and not old.by_user and old.dialog.silent_too_long and not state.has_authority(old.dialog)


def _judge_user(state: FocusState, old: Chain, new: Dialog) -> str:
    """The user always gets through, unless the policy protects an answer that they are hearing."""
    protected = old.by_user and state.answering and old.dialog.agent != new.agent
    if protected and not state.rules.barge_in[Priority.NORMAL]:
        raise Denied("another dialog is speaking, and the policy's barge_in.normal is deny")
    return f"the user interrupts a dialog that is {old.dialog.state}"


def uses_up_stop(state: FocusState, by_user: bool) -> bool:
    """Whether ending the dialog in progress is all that a "stop" in the next one can mean."""
    old = state.chain
    if old is None or not by_user:
        return old is not None
    busy = old.dialog.state in (DialogState.THINKING, DialogState.SPEAKING)
    return busy and (old.by_user or state.answering) and not state.ringing
