"""The shipped D-Bus policy, on a private bus that denies what the stock system bus denies."""

import os
import pwd
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from dbus_fast import Message

from maxd.bus.connection import Connection, to_bus
from maxd.bus.proxy import Proxy
from maxd.errors import MaxdError, NotAuthorized
from maxd.install.system import DATA
from maxd.testing import simulate, until

STOCK = Path("/usr/share/dbus-1/system.conf")
POLICY = {"agents": {"back-room": {"user": "nobody"}}}
AGENT_NAME = "org.maxd.Agent.back_room"

pytestmark = pytest.mark.skipif(os.geteuid() != 0 or not STOCK.exists(), reason="needs root, and the stock bus's rules")


def rules(*files):
    policies = (policy for text in files for policy in ElementTree.fromstring(text).iter("policy"))
    return "".join(ElementTree.tostring(policy, encoding="unicode") for policy in policies)


def installed_rules():
    """The daemon is root here, which the stock rules favour in nothing that it does."""
    daemon = (DATA / "systemd/org.maxd.Manager1.conf").read_text().replace('user="maxd"', 'user="root"')
    agent = (DATA / "systemd/agent/bus.conf").read_text().format(user="nobody", name=AGENT_NAME)
    return rules(STOCK.read_text(), daemon, agent)


async def as_user(user, connect, device):
    device.folder.chmod(0o755)
    os.seteuid(pwd.getpwnam(user).pw_uid)
    try:
        return await connect(device.bus)
    finally:
        os.seteuid(0)


async def test_without_them_the_daemon_says_what_is_missing():
    with pytest.raises(MaxdError, match="install maxd's D-Bus policy"):
        async with simulate(POLICY, bus_rules=rules(STOCK.read_text())):
            pass


async def test_an_agent_gets_replies_signals_and_pings():
    async with simulate(POLICY, bus_rules=installed_rules()) as device:
        with await as_user("nobody", Proxy.connect, device) as agent:
            signals = []
            agent.on_signal = lambda name, _: signals.append(name)
            await agent.agent("Register", "back-room", {})
            for _ in range(60):  # more streams than the daemon hands out unless its pings are answered
                id, *_ = await agent.agent("RequestActivity", "content", "restricted", {})
                (await agent.agent("OpenSpeaker", id, 16000, 1)).close()
            await until(lambda: "Ended" in signals)
            with pytest.raises(NotAuthorized, match="may not operate the device"):
                await agent.device("SetMuted", False)


async def test_only_an_agents_user_may_own_its_name_and_nobody_may_call_it():
    async with simulate(POLICY, bus_rules=installed_rules()) as device:
        with (
            closing(await as_user("nobody", Connection.open, device)) as agent,
            closing(await as_user("daemon", Connection.open, device)) as other,
        ):
            agent.start()
            other.start()
            for connection, name in [(other, AGENT_NAME), (agent, "org.maxd.Agent.x"), (agent, "org.maxd.Manager1")]:
                assert "AccessDenied" in (await connection.call(to_bus("RequestName", "su", name, 4))).error_name
            assert (await agent.call(to_bus("RequestName", "su", AGENT_NAME, 4))).body == [1]
            assert "AccessDenied" in (await other.call(Message(AGENT_NAME, "/", "a.b", "C"))).error_name
