"""The state machine alone, with time as a plain number."""

from maxd.core.registry import Registration, Registry
from maxd.focus.controls import Control
from maxd.focus.events import Ended
from maxd.focus.machine import Machine
from maxd.focus.terms import ActivityType, DialogState, Mixability
from maxd.policy.schema import Policy
from tests.support import TRUSTED

LISTENING, THINKING, SPEAKING = DialogState.LISTENING, DialogState.THINKING, DialogState.SPEAKING


def rules(**policy):
    """`a` and `b` are trusted. `plain` and `other` have no permission."""
    return Policy.model_validate({"agents": {"a": TRUSTED, "b": TRUSTED, "plain": {}, "other": {}}} | policy).rules()


def machine(**policy):
    """Every agent is running."""
    given = rules(**policy)
    return Machine(given, Registry({agent: Registration(agent, agent) for agent in given.actors}), now=0)


def activity(m, agent, type, *controls, mixability="restricted"):
    claim = m.request_activity(agent, ActivityType(type), Mixability(mixability))
    m.set_controls(claim, map(Control, controls))
    m.drain()
    return claim


def sound(m, *claims):
    """From now on, these claims and no others can be heard."""
    m.set_audio(owned=True, sounding=claims)
    return m.drain()


def ends(m, until=None):
    events = m.drain()
    m.advance(until or m.now)
    return [(event.claim, event.reason, event.detail) for event in events + m.drain() if isinstance(event, Ended)]
