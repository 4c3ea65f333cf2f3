"""--lsp, message by message."""

import os
import signal
import time
from pathlib import Path

from tests.bench.lsp_client import Client
from tests.scratch import GUARDED, TOOL, UNGUARDED, ScratchTest

KERNEL, MAIN = UNGUARDED.replace("int main", "\0int main").split("\0")
LAUNCHER = GUARDED.replace(
    "int main() {\n  int count = 1000;\n  float *out;", "void run(float *out, int count) {\n\n"
).replace("cudaMalloc", "// ")


def at(line, character):
    return {"line": line, "character": character}


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for edit in sorted(
        edits, key=lambda each: tuple(each["range"]["start"].values()), reverse=True
    ):
        start, end = edit["range"]["start"], edit["range"]["end"]
        line = lines[start["line"]]
        new = edit["newText"].encode("utf-16-le")
        lines[start["line"]] = line[: 2 * start["character"]] + new + line[2 * end["character"] :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


class Protocol(ScratchTest):
    def setUp(self):
        super().setUp()
        watches = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        self.client = Client([TOOL, "--lsp", "--cuda-path=none"], self.folder, watches)
        self.addCleanup(lambda: self.assertEqual(self.client.close(), 0))
        self.file = self.folder / "a é.cu"

    def type(self, text, file=None):
        self.client.type(file or self.file, text)
        return self.client.diagnostics(file or self.file)

    def ask(self, method, **parameters):
        document = {"uri": self.file.as_uri()}
        return self.client.request(f"textDocument/{method}", textDocument=document, **parameters)[
            "result"
        ]

    def actions(self, line):
        span = {"start": at(line, 0), "end": at(line, 0)}
        actions = self.ask("codeAction", range=span, context={"diagnostics": []})
        return [action["edit"]["changes"][self.file.as_uri()] for action in actions]

    def test_diagnostics_follow_the_unsaved_text(self):
        (found,) = self.type(UNGUARDED)
        self.assertEqual((found["code"], found["severity"]), ("missing-guard", 1))
        self.assertEqual(found["range"], {"start": at(2, 2), "end": at(2, 9)})
        self.assertEqual(found["relatedInformation"][0]["location"]["range"]["start"], at(8, 6))
        self.assertEqual(self.type(GUARDED), [])

    def test_positions_count_utf16_units(self):
        text = UNGUARDED.replace("  out[at]", "/*é😀*/out[at]").replace("\n", "\r\n")
        self.assertEqual(self.type(text)[0]["range"]["start"], at(2, 7))
        self.assertIn("writes out[at]", self.ask("hover", position=at(2, 7))["contents"]["value"])
        self.assertIsNone(self.ask("hover", position=at(2, 6)))

    def test_an_unsaved_header_changes_the_files_that_use_it(self):
        header = self.write("fill.cuh", GUARDED.split("int main")[0])
        self.write(self.file, '#include "fill.cuh"\n' + MAIN)
        self.assertEqual(self.type(self.file.read_text()), [])
        self.assertEqual(self.type(KERNEL, header)[0]["range"]["start"], at(2, 2))
        (found,) = self.client.diagnostics(self.file)
        self.assertEqual(found["range"]["start"], at(5, 6))
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], header.as_uri())
        self.client.notify("textDocument/didClose", textDocument={"uri": header.as_uri()})
        self.assertEqual(self.client.diagnostics(header), [])
        self.assertEqual(self.client.diagnostics(self.file), [])

    def test_half_typed_code_is_not_shown_as_clean(self):
        found = self.type(UNGUARDED.replace("out[at] = 1;", "out[at"))
        self.assertTrue(found and all(each["severity"] > 2 for each in found), found)

    def test_hovers_and_hints(self):
        self.type(LAUNCHER)
        access = self.ask("hover", position=at(3, 4))["contents"]["value"]
        self.assertRegex(access, r"index +blockIdx.x \* blockDim.x \+ threadIdx.x")
        self.assertRegex(access, r"covers +0 to 999(.|\n)*verdict +undecided")
        launch = self.ask("hover", position=at(9, 9))["contents"]["value"]
        self.assertRegex(launch, r"grid +\(count \+ 255\) / 256\n +block +256")
        self.assertRegex(
            launch, r"contract of .*run\(out, count\)\n +out +writes all of \[0, count\)"
        )
        everything = {"start": at(0, 0), "end": at(20, 0)}
        (hint,) = self.ask("inlayHint", range=everything)
        self.assertEqual(hint["label"], "1024 threads at count = 1000")
        self.assertEqual(hint["position"], at(9, len("  fill<<<(count + 255) / 256, 256>>>")))
        self.type(GUARDED)
        self.assertEqual(self.ask("inlayHint", range=everything)[0]["label"], "1024 threads")

    def test_a_kernel_with_no_launch_shows_only_its_formulas(self):
        self.assertEqual(self.type(LAUNCHER.split("void run")[0]), [])
        access = self.ask("hover", position=at(3, 4))["contents"]["value"]
        self.assertRegex(access, r"index +blockIdx.x \* blockDim.x \+ threadIdx.x\n")
        self.assertRegex(access, r"< count\n +verdict +undecided: no launch is in sight")
        self.assertEqual(self.ask("inlayHint", range={"start": at(0, 0), "end": at(9, 0)}), [])

    def test_fixes_and_suppressions_are_actions(self):
        for name, wrap, line in ("a.cu", "%s", 2), ("a.py", "SOURCE = '''\n%s'''\n", 3):
            self.file = self.folder / name
            self.type(wrap % UNGUARDED)
            self.assertEqual(self.actions(0), [])
            fix, comment = self.actions(line)
            self.assertEqual(applied(wrap % UNGUARDED, fix), wrap % GUARDED)
            self.assertEqual(self.type(applied(wrap % UNGUARDED, comment)), [])

    def test_changes_of_configuration_are_taken_up(self):
        watch = self.client.receive(lambda each: each.get("method") == "client/registerCapability")
        self.assertIn(".cuda-index-lint.", str(watch))
        self.assertEqual(len(self.type(UNGUARDED)), 1)
        for text, expected in ("severity: {missing-guard: warning}", 2), ("what: 1", 1):
            self.write(".cuda-index-lint.yaml", text)
            self.client.notify("workspace/didChangeWatchedFiles", changes=[])
            (found,) = self.client.diagnostics(self.file)
            self.assertEqual(found["severity"], expected)
        self.assertIn("'what'", found["message"])
        settings = {"cuda-index-lint": {"options": ["--config=none", "--ignore=missing-guard"]}}
        self.client.notify("workspace/didChangeConfiguration", settings=settings)
        self.assertEqual(self.client.diagnostics(self.file), [])

    def start_slow_work(self):
        """Gives the process that works on it."""
        self.type(GUARDED)
        pairs = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
        self.client.type(self.file, f"#define M0\n{pairs}M40\n")
        return self.child_of(self.client.process.pid)

    def child_of(self, pid):
        while not (children := Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            time.sleep(0.01)
        return int(children[0])

    def test_stale_work_is_cancelled(self):
        worker = self.start_slow_work()
        hover = {"textDocument": {"uri": self.file.as_uri()}, "position": at(0, 0)}
        self.client.send(id="late", method="textDocument/hover", params=hover)
        self.assertEqual(len(self.type(UNGUARDED)), 1)
        self.assertFalse(Path(f"/proc/{worker}").exists())
        self.assertEqual(
            self.client.receive(lambda m: m.get("id") == "late")["error"]["code"], -32801
        )

    def test_a_crash_costs_one_analysis(self):
        for depth in 1, 2:
            worker = self.start_slow_work()
            os.kill(worker if depth == 1 else self.child_of(worker), signal.SIGKILL)
            self.assertIn("not analysed", self.client.diagnostics(self.file)[0]["message"])
            self.assertEqual(len(self.type(UNGUARDED)), 1)

    def test_wrong_messages_get_errors(self):
        for method in "textDocument/hover", "textDocument/codeAction", "textDocument/rename":
            self.assertIn("error", self.client.request(method))
        self.assertIsNone(self.ask("hover", position=at(0, 0)))
