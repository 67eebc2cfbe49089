"""Announces the agent by mDNS, so that Home Assistant offers to add it and finds it again at a new address."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Mapping

from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

log = logging.getLogger(__name__)

SERVICE = "_esphomelib._tcp.local."
MDNS_GROUP = ("224.0.0.251", 5353)
EVERYWHERE = "0.0.0.0"
RECHECK_SECONDS = 15


async def advertise(node: str, host: str, port: int, properties: Mapping[str, str]) -> None:
    """Runs for good. A device often starts before its Wi-Fi does, and may be given another address later."""
    while True:
        if address := _address(host):
            service = ServiceInfo(
                SERVICE,
                f"{node}.{SERVICE}",
                port,
                properties=dict(properties),
                server=f"{node}.local.",
                parsed_addresses=[address],
            )
            try:
                async with AsyncZeroconf(interfaces=[address]) as zeroconf:
                    # The name is ours alone, and what a neighbour recalls of it from before a restart is no conflict.
                    await zeroconf.async_register_service(service, cooperating_responders=True)
                    while _address(host) == address:
                        await asyncio.sleep(RECHECK_SECONDS)
                continue
            except OSError as error:
                log.warning("%s: cannot announce itself on %s: %s", node, address, error.strerror)
        await asyncio.sleep(RECHECK_SECONDS)


def _address(host: str) -> str | None:
    """The one that multicast leaves from, and so not that of a container's bridge. Asking sends nothing."""
    if host != EVERYWHERE:
        return host
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, contextlib.suppress(OSError):
        probe.connect(MDNS_GROUP)
        address: str = probe.getsockname()[0]
        return None if address == EVERYWHERE else address
    return None
