"""Test an agent with no hardware: a real daemon on a private bus, in a simulated room. See `docs/agents.md`."""

from maxd.testing.room import Recording, Room
from maxd.testing.simulation import Peer, Simulation, simulate, until
from maxd.testing.user import User

__all__ = ["Peer", "Recording", "Room", "Simulation", "User", "simulate", "until"]
