"""`footnote serve` or `footnote worker` as a child process, which can be killed.

    async with Replica(slack, tmp_path / "data", REDIS_URL=redis.url) as replica:
        await replica.command("add", path)       # the terminal, on the same data
        await replica.start()                    # returns once /readyz is 200
        await slack.mention(ann, general, "When do we open?")
        await replica.kill()
        await replica.start()

Keyword arguments in capitals are environment variables. Starting one makes the stand-in deliver to
it; for several over HTTP, call `slack.deliver_to(one.url, other.url)` once they have started.
"""

import asyncio
import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.programs import free_ports

ROOT = Path(__file__).parent.parent
# The first start on a machine downloads and converts the models.
START_SECONDS = 300
OUR_VARIABLES = ("FOOTNOTE_", "SLACK_", "OPENAI_", "REDIS_URL", "DATABASE_URL", "PORT")


class Replica:
    def __init__(self, slack, data, *, socket_mode=False, role="serve", **variables):
        [port] = free_ports(1)
        self.url = f"http://127.0.0.1:{port}"
        self.process = None
        self.environment = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(OUR_VARIABLES)
            },
            **slack.environment(socket_mode=socket_mode),
            "PYTHONPATH": str(ROOT),
            "FOOTNOTE_DATA": str(data),
            "FOOTNOTE_HOST": "127.0.0.1",
            "FOOTNOTE_ALLOWED_HOSTS": "127.0.0.1",
            "PORT": str(port),
            **{name: str(value) for name, value in variables.items()},
        }
        self._slack = slack
        self._role = role
        self._takes_http = role == "serve" and not socket_mode
        # Its working folder too, so that no .env or footnote.yaml is found.
        self._folder = tempfile.TemporaryDirectory(prefix="replica-")
        self._log = Path(self._folder.name, "log")

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.kill()
        self._folder.cleanup()

    @property
    def running(self):
        return self.process is not None and self.process.returncode is None

    @property
    def log(self):
        """All that it has written to standard error, over every start."""
        return self._log.read_text() if self._log.exists() else ""

    async def start(self):
        await self.launch()
        await self.ready()
        if self._takes_http:
            self._slack.deliver_to(self.url)
        return self

    async def launch(self):
        """Start it without waiting."""
        await self.kill()
        with self._log.open("ab") as log:
            self.process = await self._spawn([self._role], stdout=log, stderr=log)

    async def ready(self):
        deadline = time.monotonic() + START_SECONDS
        while (await self.get("/readyz"))[0] != 200:
            assert self.running, f"it stopped with status {self.process.returncode}\n{self.log}"
            assert time.monotonic() < deadline, f"it never became ready\n{self.log}"
            await asyncio.sleep(0.1)

    async def kill(self):
        """`kill -9`."""
        if self.running:
            with suppress(ProcessLookupError):
                self.process.kill()
            await self.process.wait()

    async def terminate(self):
        """Send SIGTERM, and give the exit status."""
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), 60)

    async def get(self, path):
        return await get(self.url + path)

    async def metrics(self):
        return samples((await self.get("/metrics"))[1])

    async def command(self, *arguments):
        """Run a terminal command with `--json`. It must succeed; its objects are returned."""
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        process = await self._spawn([*map(str, arguments), "--json"], **pipes)
        output, errors = await process.communicate()
        assert process.returncode == 0, errors.decode()
        return [json.loads(line) for line in output.splitlines()]

    async def _spawn(self, arguments, **streams):
        return await asyncio.create_subprocess_exec(
            *[sys.executable, "-m", "handlers.cli", *arguments],
            env=self.environment,
            cwd=self._folder.name,
            stdin=asyncio.subprocess.DEVNULL,
            **streams,
        )


async def get(url):
    """The status and the text, or (None, "") if nothing is listening."""
    try:
        async with aiohttp.request("GET", url) as response:
            return response.status, await response.text()
    except aiohttp.ClientError:
        return None, ""


def samples(exposition):
    """Each value on a /metrics page, by its name and its labels' values: `name/a/b`."""
    return {
        "/".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(exposition)
        for sample in family.samples
    }
