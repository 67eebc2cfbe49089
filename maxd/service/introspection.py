"""Introspection data, from the same description that dispatch uses."""

from functools import cache

from dbus_fast import ArgDirection
from dbus_fast.introspection import Arg, Interface, Method, Node, Signal

from maxd.bus.interfaces import METHODS, PATH, methods, signals


def introspect(path: str) -> str | None:
    """The XML for the daemon's object or a path that leads to it."""
    return _xml(path) if f"{PATH}/".startswith(path.rstrip("/") + "/") else None


@cache
def _xml(path: str) -> str:
    node = Node.default(path)
    node.interfaces = [
        interface for interface in node.interfaces if interface.name.endswith(("Introspectable", "Peer"))
    ]
    if path == PATH:
        node.interfaces += map(_interface, METHODS)
    else:
        node.nodes.append(Node(PATH.removeprefix(path).strip("/").split("/")[0], is_root=False))
    return node.tostring()


def _interface(name: str) -> Interface:
    return Interface(
        name,
        [
            Method(m.name, _args(m.arguments, ArgDirection.IN), _args(m.results, ArgDirection.OUT))
            for m in methods.values()
            if m.interface == name
        ],
        [Signal(s.name, _args(s.arguments, ArgDirection.OUT)) for s in signals.values() if s.interface == name],
    )


def _args(types: dict[str, str], direction: ArgDirection) -> list[Arg]:
    return [Arg(type, direction, name) for name, type in types.items()]
