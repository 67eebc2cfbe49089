"""The remote agent. Everything goes to the URL that the user gave, whatever addresses the agent names."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from maxd_agents.openfloor.reading import Address, Envelope, Manifest, read_envelope
from maxd_agents.openfloor.writing import Json, Writer
from maxd_agents.relay.web import Endpoint, RemoteError, read_body

PARTING_SECONDS = 3
LONGEST_TEXT = 8000  # characters, about nine minutes of speech
UNWILLING = ("@outofdomain", "@refused", "@unavailable")


@dataclass
class Reply:
    text: str = ""
    declined: bool = False
    """Someone else should have the request."""
    yielded: bool = False
    left: bool = False
    failed: bool = False


def interpret(envelope: Envelope, user: str = "") -> Reply:
    """Events that are addressed to a speaker other than `user` are not for this device."""
    reply, said = Reply(), []
    for event in envelope.events:
        if event.event_type == "utterance" and (not user or event.to.speaker_uri in ("", user)):
            said.append(event.parameters.dialog_event.text)
        elif event.event_type in ("declineInvite", "yieldFloor", "bye"):
            reason = event.reason.lower()
            reply.yielded = True
            reply.left |= event.event_type != "yieldFloor"
            reply.declined |= event.event_type == "declineInvite" or any(token in reason for token in UNWILLING)
            reply.failed |= "@error" in reason
    reply.text = "\n".join(said).strip()
    if len(reply.text) > LONGEST_TEXT:
        raise RemoteError(f"its reply has more than {LONGEST_TEXT} characters to say")
    return reply


class Remote:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.address = Address()
        """Empty until it says what it calls itself: an event with no address is for whoever gets it."""

    async def discover(self) -> Manifest | None:
        """An agent behind a proxy does not know itself by our URL, so it is asked again with no address."""
        for address in (Address(serviceUrl=str(self._endpoint.url)), Address()):
            envelope = await self._exchange(Writer(address).get_manifests())
            if manifests := [it for event in envelope.events for it in event.parameters.servicing_manifests]:
                own = max(manifests, key=lambda it: self._likeness(it.identification, envelope.sender))
                self.address = own.identification
                return own
        return None

    def _likeness(self, agent: Address, sender: Address) -> tuple[bool, bool]:
        return agent.service_url == str(self._endpoint.url), agent.speaker_uri == sender.speaker_uri

    async def invite(self, writer: Writer, history: Sequence[Mapping[str, str]]) -> Reply:
        return interpret(await self._exchange(writer.invite(history)), writer.user)

    async def tell(self, writer: Writer, text: str) -> Reply:
        return interpret(await self._exchange(writer.utterance(text)), writer.user)

    async def part(self, writer: Writer, revoked_for: str) -> None:
        with contextlib.suppress(RemoteError, TimeoutError):  # nobody is waiting for its answer
            async with asyncio.timeout(PARTING_SECONDS), self._endpoint.post(writer.parting(revoked_for)):
                pass

    async def _exchange(self, payload: Json) -> Envelope:
        async with self._endpoint.post(payload) as response:
            body = await read_body(response)
        envelope = read_envelope(body) if body else Envelope(events=[])
        if envelope.conversation.id not in ("", payload["openFloor"]["conversation"]["id"]):
            raise RemoteError("its reply belongs to another conversation")
        return envelope
