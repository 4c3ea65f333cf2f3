"""A scratch Git repository in which to run the program, and small programs to put there."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"
GUARD = "if (i >= n) return;"
TOO_MANY = "(n + 255) / 256, 256"
EXACT = "n / 250, 250"


def kernel(*body, name="fill"):
    """The body starts on the kernel's third line."""
    lines = "".join(f"  {line}\n" for line in (INDEX, *(body or ["a[i] = 1;"])))
    return f"__global__ void {name}(float *a, float *b, int n) {{\n{lines}}}\n"


def launch(shape=TOO_MANY, name="fill"):
    return f"{name}<<<{shape}>>>(a, b, n);"


def host(*body, name="main"):
    """Has buffers of 1000 elements. The body starts on the function's fourth line."""
    lines = "".join(f"  {line}\n" for line in body or [launch()])
    return (
        f"int {name}() {{\n  int n = 1000; float *a, *b;\n"
        f"  cudaMalloc(&a, n * 4); cudaMalloc(&b, n * 4);\n{lines}  return 0;\n}}\n"
    )


BAD = kernel() + host()
GOOD = kernel(GUARD, "a[i] = 1;") + host()


class Scratch(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "repo"
        self.root.mkdir()
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT")},
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", *identity, *arguments]
        subprocess.run(
            command, cwd=self.root, env=self.environment, check=True, capture_output=True
        )

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message=Change")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def lint(self, *arguments, folder=".", status=None):
        result = subprocess.run(
            [os.environ["TOOL_PATH"], "--cuda-path=none", "-j1", *arguments],
            cwd=self.root / folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def report(self, *arguments, **settings):
        result = self.lint("--format=json", *arguments, **settings)
        self.assertTrue(result.stdout, result.stderr)
        return json.loads(result.stdout)

    def expect(self, places, *arguments, **settings):
        """Checks that the findings are at these "FILE:LINE", and that they decide the status."""
        report = self.report(*arguments, status=1 if places else 0, **settings)
        self.assertEqual([f"{each['file']}:{each['line']}" for each in report["findings"]], places)
        self.assertEqual(report["summary"]["files_incomplete"], 0, report["problems"])
        return report

    def refuses(self, cause, *arguments, **settings):
        result = self.lint(*arguments, status=2, **settings)
        self.assertEqual(result.stdout, "")
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.stderr.count("\n"), 1, result.stderr)


def related_lines(finding, file):
    return {note["line"] for note in finding["related"] if note["file"] == file}
