"""What maxd takes from behind dbus-fast's public names."""

import os

from dbus_fast import Message, Variant
from dbus_fast.signature import get_signature_tree

from maxd.bus import library
from maxd.bus.connection import to_bus
from tests.bus.conftest import raw
from tests.support import descriptors


def encoded(signature, *body):
    return bytes(library.to_bytes(Message("a.b", "/", member="M", signature=signature, body=list(body), serial=1)))


def test_a_message_survives_being_written_and_read():
    body = ["wörd", {"key": Variant("ad", [1.5])}]
    message = library.from_bytes(encoded("sa{sv}", *body))
    assert (message.member, message.signature, message.body) == ("M", "sa{sv}", body)


def test_callers_cannot_fill_the_cache_of_signatures():
    messages = [encoded("y" * length + kind, *[1] * (length + 1)) for length in range(120) for kind in "uq"]
    get_signature_tree.cache_clear()
    for message in messages:
        library.from_bytes(message)
    assert get_signature_tree.cache_info().currsize <= library.MAX_CACHED_SIGNATURES


async def test_a_connection_works_and_leaves_no_descriptor(sim):
    before = descriptors(os.getpid())
    connection = await raw(sim)
    assert (await connection.call(to_bus("GetId", ""))).signature == "s"
    connection.close()
    assert descriptors(os.getpid()) == before
