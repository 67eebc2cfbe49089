"""What each address does. Without a token there are only the page's own files, `hello` and pairing."""

from collections.abc import Callable, Collection
from http import HTTPStatus
from pathlib import Path
from typing import Any

from aiohttp import web
from pydantic import BaseModel, TypeAdapter

from maxd.page import guard, links
from maxd.page.browsers import Browser, Browsers
from maxd.page.commands import Commands, checked
from maxd.page.helper.client import Helper
from maxd.page.jobs import Jobs
from maxd.page.live import Live
from maxd.page.pairing import Pairing
from maxd.page.refusal import Refusal
from maxd.page.speaking import say_code

STATIC = Path(__file__).with_name("static")
LARGEST_REQUEST = 1 << 15
PROTOCOL = "maxd"
HEARTBEAT_SECONDS = 20  # so a phone that has left the house does not keep the server running
ARGUMENTS = TypeAdapter(dict[str, Any])


class Proof(BaseModel):
    name: str = ""
    """Of the browser."""
    secret: str = ""
    ticket: str = ""


class Page:
    def __init__(self, bus: str, folder: Path, helper: Helper) -> None:
        self._bus, self._folder, self._helper, self._browsers = bus, folder, helper, Browsers(folder)
        self._pairing = Pairing(self._browsers, self._say)
        self.live = Live(bus, self._browsers, helper, self._pairing.button_pressed)
        self._jobs = Jobs(helper, self.live)
        self._commands = checked(Commands(self.live, self._jobs, helper, self._browsers))
        self._device: dict[str, Any] = {"language": "", "has_pair_button": False}

    @property
    def has_work(self) -> bool:
        return self._jobs.is_busy or self._pairing.awaits_code

    def application(self, names: Collection[str]) -> web.Application:
        application = web.Application(middlewares=[guard.guard(names)], client_max_size=LARGEST_REQUEST)
        application.on_response_prepare.append(guard.add_headers)
        application.add_routes(
            [
                web.get("/", self._index),
                web.static("/static", STATIC),
                web.post("/api/hello", self._hello),
                web.post("/api/pair/{way:say|code|button|link}", self._pair),
                web.post("/api/do/{command}", self._do),
                web.get("/api/live", self._live),
            ]
        )
        return application

    async def _index(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def _hello(self, request: web.Request) -> web.Response:
        self._device = await self.live.device() or self._device
        ways = [] if guard.is_from_the_device(request) else ["code", *["button"] * self._device["has_pair_button"]]
        browser = self._holder(request, _bearer(request))
        paired = {"browser": browser.id, "can_change": self._helper.exists} if browser else {}
        return web.json_response({"language": self._device["language"], "ways": ways, **paired})

    async def _pair(self, request: web.Request) -> web.Response:
        way, proof = request.match_info["way"], Proof.model_validate_json(await request.read())
        if way == "link":
            if not links.use(self._folder, proof.secret):
                raise Refusal("link_expired")
            return web.json_response(self._browsers.add(proof.name, is_on_the_device=guard.is_from_the_device(request)))
        if guard.is_from_the_device(request):
            raise Refusal("on_the_device")
        self._device = await self.live.device() or self._device
        if way == "say":
            return web.json_response(await self._pairing.say_code())
        if way == "code":
            return web.json_response(self._pairing.take_code(proof.ticket, proof.secret, proof.name))
        if not self._device["has_pair_button"]:
            raise web.HTTPNotFound
        return web.json_response(await self._pairing.wait_for_button(proof.name))

    async def _do(self, request: web.Request) -> web.Response:
        self._paired(request, _bearer(request))
        if not (command := self._commands.get(request.match_info["command"])):
            raise web.HTTPNotFound
        await self.live.is_settled.wait()
        return web.json_response(await command(**ARGUMENTS.validate_json(await request.read())))

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        """A browser can set no header on a WebSocket but the protocols, so its token is the second of those."""
        browser = self._paired(request, request.headers.get("Sec-WebSocket-Protocol", "").rpartition(",")[2].strip())
        socket = web.WebSocketResponse(
            protocols=[PROTOCOL], heartbeat=HEARTBEAT_SECONDS, max_msg_size=1024, compress=False
        )
        await socket.prepare(request)
        await self.live.feed(browser.id, socket)
        return socket

    def _holder(self, request: web.Request, token: str) -> Browser | None:
        browser = self._browsers.holder_of(token)
        return browser if browser and (browser.is_on_the_device or not guard.is_from_the_device(request)) else None

    def _paired(self, request: web.Request, token: str) -> Browser:
        if not (browser := self._holder(request, token)):
            raise Refusal("not_paired", HTTPStatus.UNAUTHORIZED)
        return browser

    async def _say(self, code: str, began: Callable[[], object]) -> None:
        await say_code(self._bus, code, self._device["language"] or "en", began)


def _bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")
