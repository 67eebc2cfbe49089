"""A remote agent built on the `openfloor` package, served on loopback."""

import openfloor as of
from aiohttp import web

from tests.chat_server import Server

SPEAKER = "tag:bistro.example,2027:1"


def says(text):
    return of.UtteranceEvent(
        dialogEvent=of.DialogEvent(speakerUri=SPEAKER, features={"text": of.TextFeature(values=[text])})
    )


class Bistro(of.BotAgent):
    """Like every `BotAgent`, it has one conversation at a time, and ignores what is addressed to others."""

    def __init__(self, url, name, keyphrases, descriptions):
        who = of.Identification(SPEAKER, url, organization="Bistro", conversationalName=name, synopsis="Books tables")
        can = of.Capability(keyphrases=list(keyphrases), descriptions=list(descriptions), languages=["en-us"])
        super().__init__(of.Manifest(identification=who, capabilities=[can]))
        self.heard, self.open = [], True

    def bot_on_invite(self, event, received, reply):
        if self.open:
            super().bot_on_invite(event, received, reply)
        else:
            reply.events.append(of.DeclineInviteEvent(reason="@unavailable"))

    def bot_on_utterance(self, event, received, reply):
        self.heard.append(text := event.parameters["dialogEvent"]["features"]["text"]["tokens"][0]["value"])
        reply.events += {
            "book a table": [says("Tell me for how many.")],
            "two": [says("Booked."), of.YieldFloorEvent(reason="@complete")],
            "goodbye": [says("See you."), of.ByeEvent()],
        }.get(text, [of.YieldFloorEvent(reason="@outOfDomain")])


class Peer(Server):
    def open(self, url=None, name="Corner Bistro", keyphrases=("table", "dinner"), descriptions=("book a table",)):
        self.bot = Bistro(url or self.url, name, keyphrases, descriptions)
        return self

    @property
    def events(self):
        return [event for request in self.requests for event in request["openFloor"]["events"]]

    @property
    def kinds(self):
        return [event["eventType"] for event in self.events if event["eventType"] != "getManifests"]

    async def answer(self, request):
        received = of.Envelope.from_json(await request.text(), as_payload=True)
        return web.json_response(text=self.bot.process_envelope(received).to_json(as_payload=True))
