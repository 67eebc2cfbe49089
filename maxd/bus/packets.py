"""Cuts the bus's stream into messages, and parses only their headers, so that one can be refused at little cost."""

import os
import socket
import struct
from dataclasses import dataclass

from dbus_fast import Message

from maxd.bus import library

MAX_HEADER, MAX_BODY = 1 << 12, 1 << 19  # that a wary reader keeps
MAX_DESCRIPTORS = 253  # the kernel's limit for one message
FIXED = 16  # bytes that begin every message, with the length of its body at 4 and that of its header's fields at 12
CHUNK = 1 << 18


@dataclass
class Packet:
    """A message whose body has not been parsed."""

    header: Message
    """It has no body, and an empty signature."""
    size: int
    data: bytes | None
    """None if it was too large to keep."""

    def parse(self) -> Message:
        assert self.data
        message = library.from_bytes(self.data)
        message.unix_fds = self.header.unix_fds
        return message

    def discard(self) -> None:
        """Closes the descriptors that came with it."""
        close_all(self.header.unix_fds)


class PacketReader:
    """It never reads past the end of a message, so the descriptors that arrive are that message's."""

    def __init__(self, source: socket.socket, wary: bool) -> None:
        self._source, self._wary = source, wary
        self._begin()

    def read(self) -> Packet | None:
        """Reads once. Raises `BlockingIOError` if nothing has come, and `EOFError` at the end."""
        data, fds, _, _ = socket.recv_fds(self._source, min(CHUNK, self._size - self._received), MAX_DESCRIPTORS)
        self._fds += fds
        if not data:
            raise EOFError
        self._received += len(data)
        self._data += data[: self._kept - len(self._data)]
        if self._received < self._size:
            return None
        if self._size == FIXED:
            self._measure()
            return self.read()
        packet = self._packet()
        self._begin()
        return packet

    def _begin(self) -> None:
        self._data, self._fds = bytearray(), list[int]()
        self._size = self._kept = self._header_size = FIXED
        self._received = 0

    def _measure(self) -> None:
        body, _, fields = struct.unpack_from("<III" if self._data[0] == ord("l") else ">III", self._data, 4)
        self._header_size = FIXED + fields + -fields % 8
        self._size = self._kept = self._header_size + body
        if self._wary and self._header_size > MAX_HEADER:
            self._kept = FIXED
        elif self._wary and body > MAX_BODY:
            self._kept = self._header_size

    def _packet(self) -> Packet | None:
        if self._kept < self._header_size:  # there is no telling whom to refuse
            close_all(self._fds)
            return None
        header = library.from_bytes(bytes(self._data[:4] + bytes(4) + self._data[8 : self._header_size]))
        header.unix_fds = self._fds
        return Packet(header, self._size, bytes(self._data) if self._kept == self._size else None)


def close_all(fds: list[int]) -> None:
    while fds:
        os.close(fds.pop())
