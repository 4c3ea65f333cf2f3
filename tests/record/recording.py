"""Records small Python programs that launch on the mock driver."""

import json
import os
import sys
import textwrap
from pathlib import Path

from tests.scratch import TOOL, ScratchTest

HERE = Path(__file__).resolve().parent
DRIVER = Path(os.environ["BUILD_DIR"], "tests/record/libcuda.so.1")
MOCKED = {
    "LD_LIBRARY_PATH": str(DRIVER.parent),
    "CUDA_INDEX_LINT_CUPTI": str(DRIVER),
    "PYTHONPATH": str(HERE),
    "PYTHONDONTWRITEBYTECODE": "1",
}

GATHER = """\
__global__ void gather(int *out, const int *in, const int *picks, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = in[picks[at]];
}
__global__ void unused(int *out) { out[threadIdx.x] = 0; }
"""
PRELUDE = """\
import ctypes, os, signal, threading
from device import *
def gather(picks, size=10, name="_Z6gatherPiPKiS1_i", threads=32, **how):
    out, source = allocate([0] * len(picks)), allocate(range(size))
    return launch(name, (len(picks) + 31) // 32, threads, out, source, allocate(picks), len(picks), **how)
"""


class RecordingTest(ScratchTest):
    def record(self, program, *options, status=0, tool=TOOL, **variables):
        script = PRELUDE + textwrap.dedent(program)
        command = [tool, "--record", "run", *options, "--", sys.executable, "-c", script]
        return self.execute(*command, status=status, **MOCKED | variables)

    def launches(self):
        events = map(json.loads, self.read("run/launches.jsonl").splitlines())
        return [event for event in events if "launch" in event]

    def replay(self, *arguments, status=1, recording="run"):
        command = ["--format=json", "--replay", recording, *arguments, "."]
        return json.loads(self.lint(*command, status=status, CUDA_VISIBLE_DEVICES="").out)
