"""Refuses what another site, or a program on the device, could send. It runs before every request.

A paired browser proves itself by a header and not by a cookie. So a browser never adds the proof to another site's
request, nor sends it to an agent's server on another port of the device.
"""

import asyncio
import ipaddress
import socket
from collections.abc import Collection
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from maxd.errors import DaemonUnavailable, MaxdError
from maxd.page.refusal import Refusal

HOME_DOMAINS = (".local", ".localhost", ".home.arpa", ".internal", ".lan", ".home", ".fritz.box")
"""Nobody on the internet can point a name in these at the device."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Server": "maxd",
}
UNKNOWN_NAME = (
    "This speaker does not go by that name. Open it by its address, or add the name: maxd page on --name NAME"
)
BODY_SECONDS = 30
IP_MTU, LOOPBACK_MTU = 14, 65535


def guard(names: Collection[str]) -> Middleware:
    """`names` are further names by which the device is known."""

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_own_name(request.headers.get("Host", ""), names):
            raise web.HTTPMisdirectedRequest(text=UNKNOWN_NAME)
        try:
            if request.path.startswith("/api/"):
                _check_is_from_the_page(request)
            if request.method == "POST":
                await asyncio.wait_for(request.read(), BODY_SECONDS)
            return await handler(request)
        except Refusal as refusal:
            return web.json_response({"code": refusal.code}, status=refusal.status)
        except DaemonUnavailable, TimeoutError:
            return web.json_response({"code": "no_daemon"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
        except ValidationError as errors:
            fault = errors.errors()[0]
            text = f"{'.'.join(map(str, fault['loc']))[:80] or 'the request'}: {fault['msg']}"
            return web.json_response({"error": text}, status=HTTPStatus.BAD_REQUEST)
        except MaxdError as error:
            return web.json_response({"error": str(error)}, status=HTTPStatus.CONFLICT)

    return guarded


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers["Cache-Control"] = "no-store" if request.path.startswith("/api/") else "no-cache"


def is_own_name(host: str, names: Collection[str]) -> bool:
    """Any other name may be a site's own, which it has pointed at the device to get round the browser's rules."""
    name = (host if host.endswith("]") or ":" not in host else host.rpartition(":")[0]).lower().removesuffix(".")
    try:
        return bool(ipaddress.ip_address(name.strip("[]")))
    except ValueError:
        return name in names or name.endswith(HOME_DOMAINS) or name.replace("-", "").isalnum()


def is_from_the_device(request: web.Request) -> bool:
    """An agent can send from any of the device's addresses, but its connection always takes the loopback interface."""
    connection = request.get_extra_info("socket")
    try:
        return connection is None or bool(connection.getsockopt(socket.IPPROTO_IP, IP_MTU) >= LOOPBACK_MTU)
    except OSError:  # it has gone
        return True


def _check_is_from_the_page(request: web.Request) -> None:
    """A form cannot send JSON, and a script on another site cannot hide its origin."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        raise Refusal("other_site")
    if request.method == "POST" and request.content_type != "application/json":
        raise Refusal("not_json", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
