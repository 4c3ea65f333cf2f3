"""The action with the program on PATH. packages_test.py runs it with the packages."""

import json
import os
import platform
from pathlib import Path

from tests.adoption import runner
from tests.scratch import GUARDED, TOOL, UNGUARDED

BUILT_IN_HEADERS = "--cuda-path\nnone\n"


class Action(runner.ActionTest):
    def put_on_path(self, folder):
        self.environment["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"

    def test_annotates_a_finding_and_fails(self):
        self.put_on_path(Path(TOOL).parent)
        self.write("gpu/src/fill it.cu", UNGUARDED)
        inputs = {"working-directory": "gpu", "args": BUILT_IN_HEADERS}
        printed, values = self.run_action(inputs, status=1)
        self.assertRegex(printed, r"(?m)^::error .*file=gpu/src/fill it.cu,.*line=3")
        self.assertEqual(values["steps.lint.outputs.exit-code"], "1")

    def test_passes_old_findings_and_writes_a_report(self):
        self.put_on_path(Path(TOOL).parent)
        self.write("old.cu", UNGUARDED)
        self.execute("git", "add", ".")
        self.execute("git", "commit", "-m", "Start")
        self.write("new.cu", GUARDED.replace("fill", "other"))
        inputs = {"changed-since": "HEAD", "format": "sarif", "output": "out.sarif"}
        self.run_action(inputs | {"args": BUILT_IN_HEADERS}, status=0)
        self.assertEqual(json.loads(self.read("out.sarif"))["runs"][0]["results"], [])

    def test_inputs_arrive_as_they_are(self):
        recorder = self.write(
            "bin/cuda-index-lint", "#!/bin/sh\nprintf '%s\\0' \"$@\" >arguments\n"
        )
        recorder.chmod(0o755)
        self.put_on_path(recorder.parent)
        text = "a b * '\"; touch made; $(touch made) `touch made` \\"
        options = ["format", "output", "changed-since", "baseline", "shard", "fail-on"]
        lists = {"paths": f"{text}\r\n\n--fix\n", "args": f"--\n{text}"}

        self.run_action(dict.fromkeys(options, text) | lists, status=0)

        expected = [f"--{option}={text}" for option in options] + [text, "./--fix", "--", text, ""]
        self.assertEqual(self.read("arguments").split("\0"), expected)
        self.assertFalse((self.folder / "made").exists())

    def test_a_package_for_another_processor_is_refused(self):
        with open(TOOL, "rb") as program:
            header = bytearray(program.read(4096))
        header[18:20] = (0xFFFF).to_bytes(2, "little")  # e_machine: none that an emulator takes.
        self.write("other/bin/cuda-index-lint", bytes(header))
        self.execute("tar", "-czf", "other.tar.gz", "other")
        printed, _ = self.run_action({"package": "other.tar.gz"}, status=2)
        self.assertRegex(printed, rf"\A::error .*give one for {platform.machine()} .*\n\Z")

    def test_a_bad_package_is_refused(self):
        self.write("notes.txt", "Not a package.")
        for inputs, message in [
            ({"package": "$(touch made)\n::warning::x"}, "neither a file nor an https URL"),
            ({"package": "notes.txt"}, "neither a .tar.gz nor a wheel"),
            ({"package": "notes.txt", "package-sha256": "0" * 64}, "checksum"),
        ]:
            with self.subTest(message):
                printed, _ = self.run_action(inputs, status=2)
                self.assertRegex(printed, rf"\A::error [^\n]*{message}[^\n]*\n\Z")
        self.assertFalse((self.folder / "made").exists())
