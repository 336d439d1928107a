"""A real S3-compatible server, SeaweedFS, for tests and benchmarks, on free loopback ports."""

import http.client
import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from bot.ids import new_id
from tests.programs import find_program, free_ports, wait_until_ready

_PLACES = ("/opt/seaweedfs/bin", Path.home() / ".cache/footnote/seaweedfs/bin")
_PARTS = ("s3", "master", "volume", "filer")
_BUCKET = "footnote"


class S3Server:
    """Use `with S3Server() as s3:`, and `s3.new_uri()` for each test's index.

    Whatever opens such a URI needs `s3.environment` among its environment variables.
    `stop()` then `start()` is an outage, on the same port and data.
    For its first 15 seconds it is slow to take writes.
    """

    def __init__(self):
        self._program = find_program("weed", _PLACES, "it is conda-forge's package seaweedfs")
        names = [f"{part}.port{kind}" for part in _PARTS for kind in ("", ".grpc")]
        self._ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.port = self._ports["s3.port"]
        # With all of these set, the client looks for credentials and a region nowhere else.
        self.environment = {
            "AWS_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_ACCESS_KEY_ID": "footnote",
            "AWS_SECRET_ACCESS_KEY": "footnote",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self._temporary = tempfile.TemporaryDirectory(prefix="s3-")
        self._folder = Path(self._temporary.name)
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._temporary.cleanup()

    def new_uri(self):
        return f"s3://{_BUCKET}/{new_id()}"

    def objects(self, uri):
        """The bytes of each object under `uri`, by key."""
        prefix = uri.removeprefix(f"s3://{_BUCKET}/")
        listing = self._request("GET", f"?list-type=2&prefix={prefix}/")[1].decode()
        keys = re.findall("<Key>(.*?)</Key>", listing)
        return {key: self._request("GET", f"/{quote(key)}")[1] for key in keys}

    def delete(self, uri):
        for key in self.objects(uri):
            self._request("DELETE", f"/{quote(key)}")

    def start(self):
        """Return once the server stores objects."""
        if self._process is not None:
            return
        identities = self._folder / "identities.json"
        identities.write_text(_IDENTITIES)
        options = self._ports | {
            "dir": self._folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.raftHashicorp": "true",
            "master.electionTimeout": "1s",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 50,
            "filer.localSocket": self._folder / "filer.sock",
            "s3": "true",
            "s3.config": identities,
            "s3.localSocket": self._folder / "s3.sock",
            "s3.port.iceberg": 0,
        }
        arguments = [f"-{name}={value}" for name, value in options.items()]
        log = self._folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [self._program, f"-logdir={self._folder}", "server", *arguments],
                cwd=self._folder,
                stdout=output,
                stderr=output,
            )
        wait_until_ready(self._process, self._stores, log)

    def stop(self):
        """Kill the server, as a crash would."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None
            for part in _PARTS:
                port = self._ports[f"{part}.port.grpc"]
                Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def _stores(self):
        try:
            self._request("PUT", "")
            return self._request("PUT", "/ready", b"ready" * 1000)[0] == 200
        except (OSError, http.client.HTTPException):
            return False

    def _request(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, f"/{_BUCKET}{path}", body)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


# The index signs its requests. The looks that a test takes at the bucket are anonymous.
_IDENTITIES = """{"identities": [
  {"name": "anonymous", "actions": ["Admin", "Read", "Write", "List"]},
  {"name": "footnote", "actions": ["Admin", "Read", "Write", "List"],
   "credentials": [{"accessKey": "footnote", "secretKey": "footnote"}]}
]}"""
