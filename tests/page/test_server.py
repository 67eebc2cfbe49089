"""Whom the real server refuses, over a real network."""

import asyncio
import datetime
import ipaddress
import json
import socket
import ssl
import subprocess
import sys

import aiohttp
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from maxd.page.commands import Commands, checked
from maxd.testing import until
from tests.inprocess import in_process
from tests.page.rig import PORT, ServedPage, served

POLICY = {"agents": {"kitchen": {}}, "panel": {"buttons": [{"pin": 17, "press": "pair"}]}}
AGENT = """
import http.client, sys
for source, target in (("127.0.0.1",) * 2, ("127.9.9.9", sys.argv[1]), (sys.argv[1], "127.0.0.1"), ("::1",) * 2):
    for way in ("say", "code", "button", "link"):
        connection = http.client.HTTPConnection(target, 8480, source_address=(source, 0))
        connection.request("POST", "/api/pair/" + way, "{}", {"Content-Type": "application/json"})
        print(way, connection.getresponse().read().decode())
    headers = {"Content-Type": "application/json", "Authorization": "Bearer " + sys.argv[2]}
    connection.request("POST", "/api/do/stop", "{}", headers)
    print("token", connection.getresponse().read().decode())
"""


@pytest.fixture
async def sim():
    async with in_process(POLICY) as simulation:
        yield simulation


@pytest.fixture
async def page(sim):
    yield await served(sim)
    assert "Traceback" not in sim.log("page"), sim.log("page")


async def paired(page):
    status, token = await page.post("pair/link", {"secret": page.link().partition("=")[2]})
    assert status == 200
    return token


async def test_a_stranger_learns_nothing_and_can_do_nothing(page, sim):
    assert await page.post("hello") == (200, {"language": "en", "ways": ["code", "button"]})
    for name in checked(Commands.__new__(Commands)):
        assert await page.post(f"do/{name}", {"muted": True}, "guess") == (401, {"code": "not_paired"})
    async with aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
            await session.ws_connect(f"{page.url}/api/live", protocols=["maxd", "guess"])
        for path in ("static/../browsers.py", "static/%2e%2e/voice/en.ogg", "voice/en.ogg", "static/"):
            assert (await session.get(aiohttp.client.URL(f"{page.url}/{path}", encoded=True))).status in (403, 404)
    assert not (await sim.state())["muted"]


async def test_even_a_token_is_of_no_use_to_another_site(page, sim):
    token = await paired(page)
    for headers, status in [
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": f"http://{page.address}:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Host": f"evil.example:{PORT}", "Origin": f"http://evil.example:{PORT}"}, 421),
    ]:
        assert (await page.post("do/mute", {"muted": True}, token, headers=headers))[0] == status
    assert not (await sim.state())["muted"]
    assert await page.post("do/mute", {"muted": True}, token, headers={"Origin": page.url}) == (200, None)
    assert (await sim.state())["muted"]


async def test_a_program_on_the_device_can_neither_pair_nor_use_a_phones_token_from_any_of_its_addresses(page):
    line = [*page.on_the_device, sys.executable, "-c", AGENT, page.address, await paired(page)]
    answers = (await asyncio.to_thread(subprocess.check_output, line, text=True)).splitlines()
    refusals = {"say": "on_the_device", "code": "on_the_device", "button": "on_the_device", "link": "link_expired"}
    refusals["token"] = "not_paired"
    assert answers == 4 * [f"{way} {json.dumps({'code': code})}" for way, code in refusals.items()]


async def test_the_button_pairs_the_browser_that_waits(page, sim):
    await page.post("hello")
    wait = asyncio.create_task(page.post("pair/button", {"name": "Phone"}))
    await until((page.folder / "browsers.json").exists)
    await sim.device("PressPair")
    assert "browser" in (await page.post("hello", token=(await wait)[1]))[1]


async def test_bad_input_is_named_and_leaves_no_line_in_the_log(page, sim):
    token = await paired(page)
    for path, body, status, cause in [
        ("do/volume", {"level": "loud"}, 400, "level: Input should be a valid number"),
        ("do/volume", {"level": 2}, 409, "0 to 1"),
        ("do/volume", b'{"level": NaN}', 400, "finite"),
        ("do/talk", {"agent": "nul\0"}, 400, "agent"),
        ("do/talk", {"agent": "nobody"}, 409, "no agent"),
        ("do/stop", {"self": 1}, 400, "self"),
        ("do/stop", b"[" * 9999, 400, "JSON"),
        ("do/stop", b" " * 99999, 413, "size"),
        ("do/job", {"request": "describe"}, 400, "request"),
        ("do/__init__", {}, 404, "Not Found"),
        ("pair/code", b"\xff", 400, "JSON"),
    ]:
        got, answer = await page.post(path, body, token)
        assert got == status and cause in str(answer), (path, answer)
    with socket.create_connection((page.address, PORT)) as raw:
        raw.sendall(b"\x16\x03\x01 not HTTP\r\n\r\n")
        assert b" 400 " in await asyncio.to_thread(raw.recv, 100)


async def test_a_removed_browser_loses_its_live_connection(page):
    token = await paired(page)
    async with aiohttp.ClientSession() as session:
        live = await session.ws_connect(f"{page.url}/api/live", protocols=["maxd", token])
        await live.send_str("browsers")
        (browser,) = (await live.receive_json())["browsers"]
        assert browser.keys() == {"id", "name", "paired", "seen"}
        await page.post("do/remove_browser", {"id": browser["id"]}, token)
        assert [message async for message in live] == []
    assert (await page.post("do/stop", {}, token))[0] == 401


async def test_it_stays_while_a_page_is_open_and_leaves_when_idle(sim):
    page = ServedPage(sim)
    token = page.pair_in_advance()
    await page.plug_in()
    await page.start("--idle", "2")
    async with aiohttp.ClientSession() as session:
        live = await session.ws_connect(f"{page.url}/api/live", protocols=["maxd", token])
        await asyncio.sleep(3)
        await live.send_str("state")
        assert "state" in await live.receive_json()
    assert await asyncio.to_thread(page.process.wait, 60) == 0


def write_certificate(folder, address):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=speaker")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), False)
    pem = serialization.Encoding.PEM
    (folder / "certificate").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )


async def test_it_serves_https_with_the_certificate_that_systemd_passes(sim, tmp_path):
    page = ServedPage(sim)
    write_certificate(tmp_path, page.address)
    await page.plug_in()
    await page.start(env={"CREDENTIALS_DIRECTORY": tmp_path})
    page.url = page.url.replace("http", "https")
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(tmp_path / "certificate")
    assert await page.post("hello", ssl=trust) == (200, {"language": "en", "ways": ["code", "button"]})
