"""Gets the integrator's or the user's say before anything passes between agents."""

import contextlib
from collections.abc import Sequence

from maxd.core.core import Core
from maxd.errors import Denied, WrongState
from maxd.focus.claims import Dialog, Suspension
from maxd.policy.sharing import Trust
from maxd.sharing.privacy import Flow


async def permitted(core: Core, flows: Sequence[Flow], within: Dialog | Suspension | None) -> list[Flow]:
    """Those of `flows`, all between one pair of agents, that may pass.

    The user can be asked only `within` a turn that has the floor, or a hand-over that the caller drives.
    """
    privacy = core.privacy
    open_questions, answer = [], None
    if within and any(privacy.verdict(flow) is None for flow in flows):
        async with core.asking:  # one question at a time, and the one before may have settled this one
            open_questions = [flow for flow in flows if privacy.verdict(flow) is None]
            answer = await _ask_user(core, open_questions, within) if open_questions else None
            if answer is not None:
                privacy.answered(open_questions, answer)
    # Judged again: the policy may have changed, or the user may have revoked, while they were being asked.
    verdicts = {flow: privacy.verdict(flow) for flow in flows}
    return [flow for flow in flows if verdicts[flow] or (verdicts[flow] is None and answer and flow in open_questions)]


async def _ask_user(core: Core, flows: list[Flow], within: Dialog | Suspension) -> bool | None:
    """None if nobody answered."""
    sharing, first = core.policy.sharing, flows[0]
    if sharing.asker in (None, first.receiver):
        return None
    terms = [sharing.terms(flow.giver, flow.receiver, flow.layer) for flow in flows]
    cause = {
        "kind": "consent",
        "giver": first.giver,
        "receiver": first.receiver,
        "layers": list(dict.fromkeys(flow.layer for flow in flows)),
        "items": [flow.item for flow in flows if flow.item],
        "purpose": first.purpose,
        "button": any(each.button for each in terms),
        "remember": any(each.trust is Trust.REMEMBER for each in terms),
    }
    try:
        with core.step() as machine:
            suspension = machine.suspend(within) if isinstance(within, Dialog) else within
    except WrongState:  # it has ended, or is busy with a hand-over that a question would derail
        return None
    try:
        with core.step() as machine:
            asking = machine.lend_for_consent(suspension, sharing.asker or "", cause)
        await returned(core, suspension)
    except (Denied, WrongState):
        return None
    finally:
        if suspension is not within:
            with contextlib.suppress(WrongState), core.step() as machine:
                machine.resume(suspension, None)
    return asking.consent


async def returned(core: Core, suspension: Suspension) -> None:
    """Waits until the floor is no longer lent."""
    await core.until(lambda: suspension.over or suspension.returned is not None)
