"""A small client of the Language Server Protocol, for the benchmarks and the tests."""
import json
import os
import select
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any


class Client:
    def __init__(self, command: list[str], cwd: Path, env: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen(command, cwd=cwd, env={**os.environ, **(env or {})}, bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.received = b""
        self.last_id = 0
        self.versions: dict[str, int] = {}
        self.published: dict[str, Json] = {}  # by URI, the parameters of the last publishDiagnostics

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        while data:
            data = data[self.process.stdin.write(data):]

    @staticmethod
    def frame(message: Json) -> bytes:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def notify(self, method: str, params: Json = None) -> None:
        self.write(self.frame({"method": method, "params": params}))

    def read(self, deadline: float) -> Json:
        assert self.process.stdout
        while True:
            header, found, rest = self.received.partition(b"\r\n\r\n")
            size = int(header.split(b"\r\n")[0].split(b":")[1]) if found else 0
            if found and len(rest) >= size:
                self.received = rest[size:]
                return json.loads(rest[:size])
            if not select.select([self.process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError(f"no such message came; the diagnostics are {self.published}")
            if not (more := self.process.stdout.read(1 << 20)):
                raise EOFError("the server has gone")
            self.received += more

    def wait(self, wanted: Callable[[Json], bool], timeout: float = 120) -> Json:
        deadline = time.monotonic() + timeout
        while True:
            message = self.read(deadline)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            if wanted(message):
                return message

    def response(self, request_id: Json) -> Json:
        return self.wait(lambda message: "method" not in message and message["id"] == request_id)

    def call(self, method: str, params: Json = None) -> Json:
        """The whole response, with its result or its error."""
        self.last_id += 1
        self.write(self.frame({"id": self.last_id, "method": method, "params": params}))
        return self.response(self.last_id)

    def request(self, method: str, params: Json = None) -> Json:
        response = self.call(method, params)
        if "error" in response:
            raise RuntimeError(f"{method}: {response['error']}")
        return response["result"]

    def initialize(self, root: Path, **more: Json) -> Json:
        result = self.request("initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": {}, **more})
        self.notify("initialized", {})
        return result

    def open(self, uri: str, text: str, language: str = "sec") -> None:
        self.versions[uri] = 1
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": language, "version": 1, "text": text}})

    def change(self, uri: str, *changes: Json) -> None:
        self.versions[uri] += 1
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": uri, "version": self.versions[uri]}, "contentChanges": changes})

    def diagnostics(self, uri: str, wanted: Callable[[Json], bool] = lambda _: True) -> Json:
        """Waits for those of the document's current version, if it is open, until they are as wanted."""
        def are_there(_: Json = None) -> bool:
            last = self.published.get(uri)
            return bool(last and last.get("version") == self.versions.get(uri) and wanted(last["diagnostics"]))

        if not are_there():
            self.wait(are_there)
        return self.published[uri]["diagnostics"]

    def close(self) -> int:
        if self.process.poll() is None:
            self.call("shutdown")
            self.notify("exit")
        self.process.communicate()
        return self.process.returncode


def span(line: int, start: int, end: int) -> Json:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
