"""What the Python tests share: a folder to work in, and a way to run programs there."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOL = os.environ["TOOL_PATH"]

UNGUARDED = """\
__global__ void fill(float *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = 1;
}
int main() {
  int count = 1000;
  float *out;
  cudaMalloc(&out, count * sizeof(float));
  fill<<<(count + 255) / 256, 256>>>(out, count);
}
"""
GUARDED = UNGUARDED.replace("  out[at]", "  if (at >= count) return;\n  out[at]")


class ScratchTest(unittest.TestCase):
    """Each test works in an empty git repository, and sees nothing of the caller's git or CI."""

    maxDiff = None

    def setUp(self):
        self.outside = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.outside / "project"
        self.folder.mkdir()
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GIT_", "GITHUB_"))
        }
        self.environment["GIT_CONFIG_GLOBAL"] = os.devnull
        self.execute("git", "init", "--quiet")
        self.execute("git", "config", "user.name", "test")
        self.execute("git", "config", "user.email", "test@example.com")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def execute(self, *command, status=0, stdin=b"", **variables):
        """Fails the test unless the exit status is `status`, or that is None."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            input=stdin,
            capture_output=True,
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode(errors="replace")
        if status is not None:
            self.assertEqual(result.returncode, status, f"{command}\n{result.out}{result.err}")
        return result

    def lint(self, *arguments, **options):
        return self.execute(TOOL, "--cuda-path=none", *arguments, **options)

    def findings(self, *arguments):
        return json.loads(self.lint("--format=json", *arguments, status=None).out)["findings"]
