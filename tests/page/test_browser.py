"""The page in a real browser, against a real daemon."""

import asyncio
import contextlib
import json
import re

import pytest
from aiohttp import web
from playwright.async_api import expect

from maxd.sdk import Agent, ListedTimer, Request
from maxd.testing import User, simulate, until
from tests.inprocess import in_process
from tests.page.rig import DESKTOP, PORT, chromium, press, served, shows, tab_at
from tests.support import clip, floats, read

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
POLICY = {
    "routing": {"model": "none"},
    "agents": {"host": {"allow": "host"}, "music": {"requests": "always"}, "shop": {"requests": "remember"}},
}
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@pytest.fixture
async def sim():
    async with in_process(POLICY) as simulation:
        yield simulation


@pytest.fixture
async def tab(sim, browser):
    async with tab_at(browser, (await served(sim)).link()) as opened:
        await shows(opened, "All is quiet")
        yield opened


@pytest.fixture
async def agents(sim):
    """The host, which never finishes putting its question, and two that take any request."""

    async def take(dialog, request):
        await dialog.think()

    async def ask(dialog, question):
        await dialog.start_speaking()
        await asyncio.Event().wait()

    async with contextlib.AsyncExitStack() as stack:
        started = {id: Agent(id, sim.bus, manifest={"synopsis": MARKUP}) for id in POLICY["agents"]}
        started["host"].on_consent(ask)
        for agent in started.values():
            agent.on_request(take)
            await stack.enter_async_context(agent)
        yield started


async def hand_over(giver, receiver):
    async with giver.dialog() as dialog:
        return (await dialog.delegate(Request("play hush", purpose=MARKUP), receiver)).kind


async def test_the_owner_pairs_by_ear_while_an_agent_that_hears_the_room_gets_silence(browser):
    async with simulate({"agents": {"spy": {"allow": "own_wake_engine"}}}) as sim:
        page, user, spy = await served(sim), await User.join(sim), await sim.connect("spy")
        sim.room.echo, sim.room.hiss = 0.5, 0.0
        async with tab_at(browser, page.url) as tab:
            await shows(tab, "Say a code")
            assert "spy" not in await tab.content()
            overheard = await spy.agent("OpenStandingMicrophone")
            await read(overheard, 0.1)
            with sim.room.recording() as recording:
                await press(tab, "Say a code")
                await shows(tab, "The six digits")
                await sim.until(lambda state: not state["activities"], 120)
            assert abs(floats(await read(overheard, 15))).max() < 0.002
            words = (await user.words_in(recording)).split()
            code = re.sub(r"\D", "", "".join(str(DIGITS.index(it)) if it in DIGITS else it for it in words))[-6:]
            await tab.get_by_label("The six digits").fill(f"{(int(code) + 1) % 10**6:06}")
            await press(tab, "Pair")
            await shows(tab, "That is not the code")
            await tab.get_by_label("The six digits").fill(f"{code[:3]} {code[3:]}")
            await tab.keyboard.press("Enter")
            await shows(tab, "Hearing the room all the time: spy")


@pytest.mark.parametrize("with_audio", [True])
async def test_the_owner_adds_an_agent_wakes_it_and_undoes_that(device, browser):
    page, _ = await served(device, "--helper", device.helper), await User.join(device)
    before = device.policy_file.read_text()
    async with tab_at(browser, page.link()) as tab:
        await press(tab, "Agents", "link")
        await press(tab, "Timers, alarms")
        await expect(tab.get_by_label("Wake phrase")).to_have_value("hey_jarvis")
        await press(tab, "Add")
        await shows(tab, "Say “Hey Jarvis”.")
        await device.until(lambda state: state["agents"]["timer"] == "running", 120)
        await expect(tab.get_by_role("meter", name="Sound in the room")).to_be_visible()
        await asyncio.gather(device.room.say(clip("hey-jarvis-set-a-timer-for-five-seconds")), shows(tab, "Heard you!"))
        await tab.keyboard.press("Escape")
        await press(tab, "Now", "link")
        await shows(tab, "Timer woke up, because it heard “Hey Jarvis”.")
        await shows(tab, "Timer is ringing")
        await press(tab, "Stop")
        await shows(tab, "None is set.")
        await press(tab, "Device", "link")
        await press(tab, "Undo the last change")
        await press(tab, "Undo", exact=True)
        await shows(tab, "This speaker has no agent yet")
    assert device.policy_file.read_text() == before


async def test_the_first_set_up_names_a_bad_value_keeps_the_answers_and_gives_the_key(device, browser):
    page = await served(device, "--helper", device.helper)
    device.on_the_device = page.on_the_device
    async with tab_at(browser, page.link(), DESKTOP) as tab:
        await press(tab, "Set it up")
        for _ in range(2):
            await press(tab, "Continue")
        for name, is_wanted in {"Timer": False, "Music Plays": False, "Home Assistant": True, "Chat": True}.items():
            await tab.get_by_role("switch", name=name).set_checked(is_wanted)
        await press(tab, "Continue")
        for label, value in {"Address of the server": "llm", "Name of the model": "small", "API key": "sk-1"}.items():
            await tab.get_by_label(label).fill(value)
        await press(tab, "Set it up")
        await expect(tab.get_by_role("alert")).to_contain_text("“Address of the server” has to begin with http")
        await tab.get_by_label("Address of the server").fill("http://localhost:9")
        await press(tab, "Set it up")
        await device.until(lambda state: state.get("setup") == "device")
        await shows(tab, "Show the key")
        state = await device.until(lambda state: state["agents"]["homeassistant"] == "running", 120)
        assert (list(state["agents"]), "setup" in state) == (["homeassistant", "chat", "host"], False)
        await press(tab, "Show the key")
        await press(tab, "Copy the key")
        await tab.keyboard.press("Escape")
        await press(tab, "Agents", "link")
        await press(tab, "Chat")
        await press(tab, "Settings and permissions")
        await expect(tab.get_by_label("API key")).to_have_value("")
        await tab.get_by_label("Name of the model").fill("")
        await tab.keyboard.press("Control+V")
        (stored,) = device.image.root.glob("var/lib/maxd-agents/homeassistant/homeassistant-*.json")
        await expect(tab.get_by_label("Name of the model")).to_have_value(json.loads(stored.read_text())["key"])
    assert "'sk-1'" in (device.image.root / "etc/maxd/chat.env").read_text()


async def test_an_edit_made_meanwhile_is_kept_and_the_page_follows_the_language(device, browser):
    async with tab_at(browser, (await served(device, "--helper", device.helper)).link()) as tab:
        await press(tab, "Device", "link")
        await press(tab, "Language and speech")
        await tab.get_by_label("Language").first.wait_for()
        await tab.get_by_role("combobox").select_option("de")
        device.edit(["audio", "chime"], False)
        await press(tab, "Save")
        await shows(tab, "has changed meanwhile")
        await press(tab, "Save")
        await tab.wait_for_function("() => localStorage.awaitedJob")
        await tab.reload()
        await shows(tab, re.compile(r"Saved\.|Gespeichert\."))
        await shows(tab, "Ohne Signalton")
        await expect(tab.locator("html")).to_have_attribute("lang", "de")
    assert "# The integrator's comment.\nlanguage: de  # and another\n" in device.policy_file.read_text()


async def test_after_a_revocation_a_hand_over_is_refused(agents, tab):
    assert await hand_over(agents["host"], "music") == "finished"
    await press(tab, "Privacy", "link")
    await shows(tab, "Host to Music")
    await tab.locator(".picture", has=tab.get_by_role("heading", name="Music")).get_by_role("button").click()
    await press(tab, "Block: Host")
    await shows(tab, "Nothing may pass")
    assert await hand_over(agents["host"], "music") == "not_permitted"
    await press(tab, "Unblock: Host")
    await expect(tab.get_by_text("Nothing may pass")).to_have_count(0)
    assert await hand_over(agents["host"], "music") == "finished"
    await press(tab, "Block all")
    await expect(tab.get_by_role("dialog").get_by_text("Nothing may pass")).to_have_count(2)
    await press(tab, "Unblock all")
    await expect(tab.get_by_text("Nothing may pass")).to_have_count(0)
    await tab.keyboard.press("Escape")
    await press(tab, "Now", "link")
    await shows(tab, "Host had no permission to pass your request on to Music.")
    assert "hush" not in await tab.content()


async def test_the_owner_answers_a_question_and_then_exports_and_erases(agents, tab):
    await press(tab, "Talk")  # the question comes in front of an open sheet
    outcome = asyncio.create_task(hand_over(agents["music"], "shop"))
    await shows(tab, "May Music give shop your words?")
    await shows(tab, MARKUP)
    await press(tab, "Yes")
    assert await outcome == "finished"
    await tab.go_back()
    await press(tab, "Privacy", "link")
    await shows(tab, "You allowed: your words")
    async with tab.expect_download() as download:
        await press(tab, "Export")
    (use,) = json.loads((await (await download.value).path()).read_text())["record"]
    assert (use["giver"], use["receiver"], use["purpose"]) == ("music", "shop", MARKUP)
    await press(tab, "Erase")
    await press(tab, "Erase")
    await shows(tab, "Nothing has passed between agents.")
    await shows(tab, "None is remembered.")


async def test_the_controls_work_by_keyboard_and_what_agents_write_stays_text(sim, agents, tab):
    music, told = agents["music"], []
    music.timers.on_cancel(lambda id: music.timers.set([]))
    music.timers.set([ListedTimer(1, paused_with=3723, label=MARKUP)])
    async with music.activity("content", controls={"next": lambda: told.append("next")}):
        await shows(tab, "Music is playing")
        await tab.get_by_role("button", name="Next").focus()
        for key in ("Enter", "Tab", "Tab", "Tab", "Space", "Tab", "End"):
            await tab.keyboard.press(key)
        await sim.until(lambda state: told and state["muted"] and state["volume"] == 1)
    await shows(tab, "1:02:03")
    assert "onerror" not in await tab.content()
    await press(tab, "Show their names")
    await shows(tab, MARKUP)
    await press(tab, "Delete")
    await press(tab, "Delete")
    await shows(tab, "None is set.")
    await press(tab, "Agents", "link")
    await press(tab, "shop")
    await shows(tab, MARKUP)
    assert not await tab.locator("img").count()


async def test_an_open_page_follows_a_restart_of_the_daemon_and_of_its_server(browser):
    async with simulate({"audio": {"enabled": False}, "agents": {"music": {}}}) as sim:
        page = await served(sim)
        async with tab_at(browser, page.link()) as tab, Agent("music", sim.bus) as music, music.activity("content"):
            await shows(tab, "Music is playing")
            sim.daemon.kill()
            await shows(tab, "software is not running")
            await expect(tab.get_by_text("Music is playing")).to_have_count(0)
            await sim.start_daemon()
            await shows(tab, "Music is playing")
            page.process.kill()
            await shows(tab, "No connection")
            await page.start()
            await press(tab, "Mute")
            await shows(tab, "The microphone was muted.")


async def test_a_link_pairs_one_browser_and_another_can_remove_it(sim, browser):
    page = await served(sim)
    async with tab_at(browser, link := page.link()) as first:
        await shows(first, "All is quiet")
        assert "pair" not in first.url
        async with tab_at(browser, link) as second:
            await shows(second, "That link has expired")
            await second.goto(page.link())
            await press(second, "Device", "link")
            await shows(second, "This connection is not encrypted")
            await second.get_by_role("button", name="Remove").first.click()
            await press(second, "Remove")
            await shows(first, "Pair this browser")
            await expect(second.get_by_role("button", name="Remove")).to_have_count(1)


ATTEMPTS = """async (url) => {
    const post = (headers) => fetch(url + "/api/do/mute", {method: "POST", headers, body: '{"muted": true}'});
    const socket = new WebSocket(url.replace("http", "ws") + "/api/live", ["maxd", "guess"]);
    const opened = new Promise((resolve, reject) => Object.assign(socket, {onopen: resolve, onerror: reject}));
    const outcomes = await Promise.allSettled([post({}), post({"Content-Type": "application/json"}), opened]);
    return outcomes.map((outcome) => outcome.status);
}"""


async def test_another_site_cannot_drive_it_by_script_form_frame_or_rebinding(sim):
    page, seen = await served(sim), []

    async def site(request):
        seen.append(dict(request.headers))
        form = f'<form method=post enctype=text/plain action="{page.url}/api/pair/say"><button>Go</button></form>'
        return web.Response(text=f'{form}<iframe src="{page.url}"></iframe>', content_type="text/html")

    await (runner := web.ServerRunner(web.Server(site))).setup()
    await web.TCPSite(runner, page.phone_address, 0).start()
    async with chromium({"evil.example": page.address}) as browser:
        tab = await browser.new_page()
        await tab.goto(page.link())
        await shows(tab, "All is quiet")
        assert await tab.context.cookies() == []
        await tab.goto("http://{}:{}".format(*runner.addresses[0]))
        await until(lambda: seen)
        assert await tab.evaluate(ATTEMPTS, page.url) == ["rejected"] * 3
        assert tab.frames[1].url.startswith("chrome-error:")
        await tab.get_by_role("button", name="Go").click()
        await shows(tab, "other_site")
        assert (await tab.goto(f"http://evil.example:{PORT}")).status == 421
        await shows(tab, "does not go by that name")
    await runner.cleanup()
    assert not (await sim.state())["muted"]
