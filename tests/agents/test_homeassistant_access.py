"""Who gets in, what is stored, and how the agent is found."""

import asyncio
import base64
import json
import socket
import subprocess
import sys

import pytest
from aioesphomeapi import APIClient, InvalidEncryptionKeyAPIError, RequiresEncryptionAPIError
from click.testing import CliRunner

from maxd.testing import simulate, until
from maxd_agents.homeassistant import server
from maxd_agents.homeassistant.__main__ import main
from maxd_agents.homeassistant.wake_phrase import phrase
from tests.agents.fake_homeassistant import HOST, HomeAssistant, home_assistant, start_agent
from tests.support import NO_AUDIO

POLICY = {"agents": {"ha": {}}, "audio": NO_AUDIO}


async def test_without_the_key_a_peer_gets_nothing():
    async with simulate(POLICY) as sim, home_assistant(sim, "ha") as ha:
        port = ha.identity["port"]
        with pytest.raises(RequiresEncryptionAPIError):
            await APIClient(HOST, port, None).connect(login=True)
        with pytest.raises(InvalidEncryptionKeyAPIError) as refusal:
            await APIClient(HOST, port, None, noise_psk=base64.b64encode(bytes(32)).decode()).connect(login=True)
        assert not refusal.value.received_name
        for nonsense in [b"GET / HTTP/1.1\r\n\r\n", b"\1\0\0\1\0\0", b"\1\0\0\1\0\x31" + bytes(49), b"\1\0\0\1\0\2ab"]:
            reader, writer = await asyncio.open_connection(HOST, port)
            writer.write(nonsense)
            assert len(await reader.read()) < 32
            writer.close()

        idle = [(await asyncio.open_connection(HOST, port))[1] for _ in range(server.MAX_STRANGERS + 5)]
        await ha.settle()
        second = HomeAssistant(ha.identity, ha.web)
        await second.connect()
        await second.client.disconnect()
        for writer in idle:
            writer.close()
        assert sim.log("ha").count("refused") == 1
        assert ha.identity["key"] not in sim.log("ha")


async def test_key_and_port_are_private_and_outlast_a_restart():
    async with simulate(POLICY) as sim:
        process, identity = await start_agent(sim, "ha", "--port", "0")
        assert (sim.folder / "homeassistant-ha.json").stat().st_mode & 0o777 == 0o600
        process.terminate()
        await until(lambda: process.poll() is not None)
        (sim.folder / "ha.log").unlink()
        await start_agent(sim, "ha", "--name", "Küche")
        ha = HomeAssistant(identity, None)
        await ha.connect()
        assert ha.info.friendly_name == "Küche"
        await ha.client.disconnect()


def test_the_second_agent_takes_the_next_port():
    with server.listen(HOST, None) as first, server.listen(HOST, None) as second:
        assert 6053 <= first.getsockname()[1] < second.getsockname()[1]


@pytest.mark.parametrize(
    ("stored", "cause"), [("{", "is damaged"), ('{"format": 2}', "later release"), (None, "already in use")]
)
def test_it_says_in_one_line_why_it_cannot_start(tmp_path, stored, cause):
    file = tmp_path / "homeassistant-homeassistant.json"
    if stored:
        file.write_text(stored)
    with socket.create_server((HOST, 0)) as taken:
        options = ["--no-discovery", "--host", HOST, "--port", str(taken.getsockname()[1])]
        result = CliRunner().invoke(main, options, env={"STATE_DIRECTORY": str(tmp_path)})
    assert result.exit_code == 1
    assert cause in result.output and result.output.count("\n") == 1
    assert not stored or file.read_text() == stored


def test_wake_words_are_spelt_as_other_satellites_spell_them():
    assert [phrase(word) for word in ("hey_jarvis_v0.1", "ok_nabu")] == ["Hey Jarvis", "Okay Nabu"]


BROWSE = """
import asyncio, json, socket, sys
from zeroconf import ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf
from maxd.testing import simulate, until

assert socket.if_nameindex() == [(1, "lo")]

async def main():
    found = {}
    async with simulate({"agents": {"ha": {}}, "audio": {"enabled": False}}) as sim:
        agent = sim.spawn("ha", sys.executable, "-m", "maxd_agents.homeassistant", "--id", "ha", "--name", "Hall")
        async with AsyncZeroconf(interfaces=["127.0.0.1"]) as zeroconf:
            kind = "_esphomelib._tcp.local."
            note = lambda name, state_change, **_: found.update({name: state_change})
            AsyncServiceBrowser(zeroconf.zeroconf, kind, [note])
            [name] = await until(lambda: found)
            info = await zeroconf.async_get_service_info(kind, name, 30_000)
            agent.terminate()
            await until(lambda: found[name] is ServiceStateChange.Removed)
        stored = json.loads((sim.folder / "homeassistant-ha.json").read_text())
    print(json.dumps([stored, info.parsed_addresses(), info.port, info.decoded_properties]))

asyncio.run(main())
"""


def test_it_is_discovered():
    """In a network namespace that has only loopback, so that nothing reaches a real network."""
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-ec"]
    network = "ip link set lo up multicast on; ip route add 224.0.0.0/4 dev lo src 127.0.0.1"
    if subprocess.run([*isolated, network], capture_output=True).returncode:
        pytest.skip("needs iproute2, and the right to make a network namespace")
    command = [*isolated, f'{network}; exec "$@"', "sh", sys.executable, "-c", BROWSE]
    stored, addresses, port, properties = json.loads(subprocess.check_output(command, timeout=120))
    assert (addresses, port) == ([HOST], 6053)
    assert (properties["mac"], properties["friendly_name"]) == (stored["mac"], "Hall")
    assert properties["api_encryption"].startswith("Noise_")
    assert stored["key"] not in str(properties)
