import asyncio
import sys

import pytest


@pytest.fixture
def maxd():
    """Runs the command, and gives its status and all that it printed."""

    async def run(*arguments, env):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "maxd", *arguments, env=env, stdout=pipe, stderr=asyncio.subprocess.STDOUT
        )
        output = (await process.communicate())[0].decode()
        assert "Traceback" not in output, output
        return process.returncode, output

    return run
