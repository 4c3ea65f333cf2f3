"""The editor's side of the Language Server Protocol, for tests and benchmarks."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Client:
    def __init__(self, command: Sequence[str], folder: Path, capabilities: object = None) -> None:
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.versions: dict[Path, int] = {}
        # What came while something else was awaited.
        self.unread: list[Message] = []
        self.requests = 0
        self.request("initialize", capabilities=capabilities or {})
        self.notify("initialized")

    def send(self, **message: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, is_wanted: Callable[[Message], bool]) -> Message:
        assert self.process.stdout
        while (found := next(filter(is_wanted, self.unread), None)) is None:
            size = int(self.process.stdout.readline().split()[1])
            self.unread.append(json.loads(self.process.stdout.read(size + 2)))
        self.unread.remove(found)
        return found

    def notify(self, method: str, **parameters: object) -> None:
        self.send(method=method, params=parameters)

    def request(self, method: str, **parameters: object) -> Message:
        self.requests += 1
        self.send(id=self.requests, method=method, params=parameters)
        return self.receive(lambda message: message.get("id") == self.requests)

    def type(self, file: Path, text: str) -> None:
        version = self.versions[file] = self.versions.get(file, 0) + 1
        document = {"uri": file.as_uri(), "version": version}
        if version == 1:
            opened = document | {"languageId": "cuda", "text": text}
            self.notify("textDocument/didOpen", textDocument=opened)
        else:
            changes = [{"text": text}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def diagnostics(self, file: Path) -> list[Message]:
        """The next that are published for its latest text."""

        def is_wanted(message: Message) -> bool:
            given = message.get("params", {})
            return (given.get("uri"), given.get("version")) == (file.as_uri(), self.versions[file])

        return list(self.receive(is_wanted)["params"]["diagnostics"])

    def close(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        self.process.communicate()
        return self.process.returncode
