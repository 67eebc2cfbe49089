"""Starts a job on the owner's page as a paired browser does, and waits for its outcome.

Usage: browser.py ADDRESS TOKEN REQUEST, where the request is JSON and lacks only the set-up's version.
"""

import asyncio
import json
import sys

import aiohttp


async def main(address, token, request):
    async with (
        aiohttp.ClientSession(address, headers={"Authorization": f"Bearer {token}"}) as page,
        page.ws_connect("/api/live", protocols=["maxd", token]) as live,
    ):

        async def wait_for(topic, is_awaited):
            while not ((value := (await live.receive_json(timeout=300)).get(topic)) and is_awaited(value)):
                pass
            return value

        await live.send_str("setup job")
        setup = await wait_for("setup", bool)
        assert "version" in setup, setup
        answer = await page.post("/api/do/job", json=json.loads(request) | {"version": setup["version"]})
        assert answer.ok, await answer.text()
        id = await answer.json()
        job = await wait_for("job", lambda job: job["id"] == id and "stage" not in job)
        print(job)
        assert "result" in job


asyncio.run(main(*sys.argv[1:]))
