"""A speaker with its page, in a network of its own that a cable joins to this one, and a phone on this side."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect

from maxd.page import links
from maxd.page.browsers import Browsers
from maxd.testing import until

PORT = 8480
PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)
_cables = itertools.count()


class ServedPage:
    def __init__(self, sim):
        if os.geteuid():
            pytest.skip("needs root, for a network of the device's own")
        self.sim, self.folder = sim, sim.folder / "page"
        holder = sim.spawn("network", "unshare", "--net", "sh", "-c", "echo ready; exec sleep infinity")
        self.on_the_device = ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
        self._holder, subnet = holder, (os.getpid() * 64 + next(_cables)) % (1 << 15) * 4
        self.phone_address, self.address = (
            f"198.{18 + (n >> 16)}.{n >> 8 & 255}.{n & 255}" for n in (subnet + 1, subnet + 2)
        )
        self.url = f"http://{self.address}:{PORT}"

    async def plug_in(self):
        """The cable goes when the network does."""
        await until(lambda: "ready" in self.sim.log("network"))
        cable = f"maxd{self._holder.pid}"
        here = f"link add {cable} type veth peer name eth0 netns {self._holder.pid}\n"
        here += f"address add {self.phone_address}/30 dev {cable}\nlink set {cable} up"
        there = f"address add {self.address}/30 dev eth0\nlink set eth0 up\nlink set lo up"
        subprocess.run(["ip", "-batch", "-"], input=here, text=True, check=True)
        subprocess.run([*self.on_the_device, "ip", "-batch", "-"], input=there, text=True, check=True)

    async def start(self, *options, env=None):
        """As systemd does: the server is started by the first request."""
        (self.sim.folder / "page.log").write_text("")
        serve = ["-m", "maxd", "page", "serve", *options]
        line = activated(self.sim, ["--listen", str(PORT)], serve, {"STATE_DIRECTORY": self.folder, **(env or {})})
        self.process = self.sim.spawn("page", *self.on_the_device, *line)
        await until(lambda: "Listening on" in self.sim.log("page"))

    def link(self):
        return self.url + links.make(self.folder)

    def pair_in_advance(self):
        return Browsers(self.folder).add("A test")

    async def post(self, path, body=None, token="", **options):
        """Gives the status, and the answer as JSON if it is that."""
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"} | options.pop("headers", {})
        data = body if isinstance(body, bytes) else json.dumps(body or {})
        async with aiohttp.request("POST", f"{self.url}/api/{path}", data=data, headers=headers, **options) as reply:
            return reply.status, await (reply.json() if reply.content_type == "application/json" else reply.text())


def activated(sim, listening, arguments, env):
    variables = [f"--setenv={name}={value}" for name, value in (sim.env | env).items() if name.isidentifier()]
    return ["systemd-socket-activate", *listening, *variables, sys.executable, *map(str, arguments)]


async def served(sim, *options, env=None):
    page = ServedPage(sim)
    await page.plug_in()
    await page.start(*options, env=env)
    return page


@contextlib.asynccontextmanager
async def chromium(names=None):
    """It finds no host but by `names`, which has the address of each."""
    rules = [*(f"MAP {name} {address}" for name, address in (names or {}).items()), "MAP * ~NOTFOUND", "EXCLUDE 198.1*"]
    flags = ["--no-proxy-server", "--disable-quic", "--disable-gpu", f"--host-resolver-rules={', '.join(rules)}"]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/steady_network.so"
        source = Path(__file__).with_name("steady_network.c")
        subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
        async with async_playwright() as playwright:
            env = os.environ | {"LD_PRELOAD": library}
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags, env=env)
            try:
                yield browser
            finally:
                await browser.close()


@contextlib.asynccontextmanager
async def tab_at(browser, url, viewport=PHONE, **options):
    """A browser of its own, whose scripts must not fail and must load nothing from elsewhere."""
    tab, faults = await browser.new_page(viewport=viewport, **options), []
    tab.set_default_timeout(PATIENCE_MS)
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    await tab.goto(url)
    try:
        yield tab
    finally:
        print(*faults)
    assert not faults
    await tab.close()


async def press(tab, name, role="button", exact=False):
    """In the open sheet, if there is one."""
    place = tab.locator(
        "#question[open], body:not(:has(#question[open])) dialog[open], body:not(:has(dialog[open])) #page"
    )
    await place.get_by_role(role, name=name, exact=exact).click()


async def shows(tab, text):
    await expect(tab.get_by_text(text).first).to_be_visible()
