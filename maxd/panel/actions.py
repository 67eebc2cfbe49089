"""What a press asks of the daemon."""

from typing import Any

from maxd.bus.follower import State
from maxd.errors import MaxdError
from maxd.policy.panel import Action
from maxd.policy.schema import Policy


def call_for(action: Action, agent: str | None, state: State, policy: Policy) -> tuple[str, *tuple[Any, ...]]:
    """A method of `Device1`, and its arguments."""
    consent = state.get("consent")
    if consent and consent["button"] and consent["awaits_answer"] and action in (Action.TALK, Action.STOP_OR_TALK):
        return "Confirm", True
    if action is Action.STOP_OR_TALK:
        action = Action.STOP if _demands_attention(state) else Action.TALK
    match action:
        case Action.STOP:
            return ("Stop",)
        case Action.TALK:
            return "Wake", agent or policy.panel.agent or _listener(state, policy)
        case Action.MUTE:
            return "SetMuted", not state["muted"]
        case Action.PAIR:
            return ("PressPair",)
        case Action.PLAY_PAUSE:
            held = all(activity.get("held") for activity in state["activities"] if activity["type"] == "content")
            resumes = "resume" in state["controls"] and (held or "pause" not in state["controls"])
            return "InvokeControl", "resume" if resumes else "pause", {}
        case _:
            return "InvokeControl", str(action), {}


def _demands_attention(state: State) -> bool:
    """Music does not: one talks over it."""
    return "dialog" in state or any(each["type"] != "content" and not each.get("held") for each in state["activities"])


def _listener(state: State, policy: Policy) -> str:
    """An agent with no wake word is more likely a player or a timer than someone to talk to."""
    if not policy.agents:
        raise MaxdError("the policy has no agent to talk to")
    return min(policy.agents, key=lambda id: (not policy.agents[id].wake_words, state["agents"].get(id) != "running"))
