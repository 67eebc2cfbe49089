"""Gets the integrator's or the user's say before anything passes between agents."""

import asyncio
import contextlib
from collections.abc import Sequence

from maxd.core.engine import Engine
from maxd.errors import Denied, InvalidArgument, WrongState
from maxd.focus.causes import ConsentQuestion
from maxd.focus.claims import Claim, Dialog, Suspension
from maxd.policy.sharing import Trust
from maxd.sharing.privacy import Flow, Privacy


class Consent:
    def __init__(self, engine: Engine, privacy: Privacy) -> None:
        self._engine, self._privacy = engine, privacy
        self._one_question = asyncio.Lock()
        self._asked_about: list[Flow] = []

    async def permitted(self, flows: Sequence[Flow], within: Dialog | Suspension | None) -> list[Flow]:
        """Those of `flows`, all between one pair of agents, that may pass.

        The user can be asked only `within` a dialog that has the floor, or a hand-over that the caller drives.
        """
        verdict, agreed = self._privacy.verdict, []
        question_waits = any(chain.asks_consent for chain in self._engine.state.interrupted)  # for the caller to end
        if within and not question_waits and any(verdict(flow) is None for flow in flows):
            async with self._one_question:  # and the one before may have settled this one
                undecided = self._asked_about = [flow for flow in flows if verdict(flow) is None]
                if undecided and await self._ask_user(undecided, within):
                    agreed = undecided
        # Judged again: the policy may have changed, or the user may have revoked, while they were being asked.
        return [flow for flow in flows if verdict(flow) or (verdict(flow) is None and flow in agreed)]

    def answer(self, granted: bool, asker: Claim | None, *, was_read: bool = False) -> None:
        """The user's answer, from the dialog that put the question or else from the device's button or screen."""
        with self._engine.step() as machine:
            machine.answer_consent(granted, asker, was_read=was_read)
            self._privacy.answered(self._asked_about, granted)

    async def _ask_user(self, flows: list[Flow], within: Dialog | Suspension) -> bool:
        engine, asker = self._engine, self._privacy.policy.asker
        if asker is None or asker == flows[0].receiver:
            return False
        try:
            with engine.step() as machine:
                suspension = machine.suspend(within) if isinstance(within, Dialog) else within
        except WrongState:  # it has ended, or is busy with a hand-over that a question would derail
            return False
        try:
            with engine.step() as machine:
                asking = machine.lend_for_consent(suspension, asker, self._question(flows))
            await floor_returned(engine, suspension)
        except Denied, InvalidArgument, WrongState:
            return False
        finally:
            if suspension is not within:
                with contextlib.suppress(WrongState), engine.step() as machine:
                    machine.resume(suspension, None)
        return bool(asking.consent)

    def _question(self, flows: list[Flow]) -> ConsentQuestion:
        terms = [self._privacy.policy.terms(flow.giver, flow.receiver, flow.layer) for flow in flows]
        return ConsentQuestion(
            giver=flows[0].giver,
            receiver=flows[0].receiver,
            layers=list(dict.fromkeys(flow.layer for flow in flows)),
            items=[flow.item for flow in flows if flow.item],
            purpose=flows[0].purpose,
            button=any(each.button for each in terms),
            remember=any(each.trust is Trust.REMEMBER for each in terms),
            any_giver=any(each.any_giver for each in terms),
        )


async def floor_returned(engine: Engine, suspension: Suspension) -> None:
    """Waits until the floor is no longer lent."""
    await engine.until(lambda: suspension.over or suspension.returned is not None)
