"""A file's findings depend neither on the cache nor on which other files are named."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

KERNEL = """__global__ void fill(int *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  %s out[at] = 0;
}
"""
GUARD = "if (at < count)"
DECLARATION = "__global__ void fill(int *out, int count);\n"
MAIN = """int main() {
  int *out;
  cudaMalloc(&out, COUNT * sizeof(int));
  fill<<<4, 256>>>(out, COUNT);
}
"""
OVERRUN = ["missing-guard"]


def sizes(count):
    return f"#pragma once\n#define COUNT {count}\n"


class InRepository(unittest.TestCase):
    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = scratch / "project"
        self.cache = scratch / "cache"
        (self.root / ".git").mkdir(parents=True)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def start(self, *arguments, **options):
        command = [os.environ["TOOL_PATH"], "--cuda-path=none", "--format=json"]
        return subprocess.Popen(
            [*command, f"--cache-dir={self.cache}", *arguments],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **options,
        )

    def finish(self, process):
        output, errors = process.communicate()
        self.assertIn(process.returncode, (0, 1), errors)
        return json.loads(output)

    def report(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def rules(self, *arguments):
        return [finding["rule"] for finding in self.report(*arguments)["findings"]]

    def entries(self):
        """Writing an entry anew gives it another inode."""
        return {path: path.stat().st_ino for path in self.cache.glob("*/llvmcache-*")}


class Changes(InRepository):
    def setUp(self):
        super().setUp()
        self.write("second/sizes.h", sizes(1024))
        self.write("app/main.cu", '#include "sizes.h"\n' + KERNEL % "" + MAIN)

    def test_nothing_changed_is_answered_from_the_cache(self):
        self.write("second/sizes.h", sizes(1000))
        first = self.report("app")
        entries = self.entries()
        (self.root / "second/sizes.h").touch()
        self.assertEqual(self.report("app"), first)
        self.assertLessEqual(entries.items(), self.entries().items())
        self.assertEqual(self.report("app", "--no-cache"), first)
        self.assertEqual(self.rules("app", "--ignore=missing-guard"), [])

    def test_a_header_that_changes_behind_its_old_size_and_time(self):
        header = self.root / "second/sizes.h"
        time.sleep(2.1)  # Only older files are judged by their status.
        self.assertEqual(self.rules("app"), [])
        before = header.stat()
        header.write_text(sizes(1000))
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        time.sleep(2.1)
        self.assertEqual(self.rules("app"), OVERRUN)

    def test_a_new_header_that_shadows_an_old_one(self):
        flags = ["app", "-Ifirst", "-Isecond"]
        self.assertEqual(self.rules(*flags), [])
        self.write("first/sizes.h", sizes(1000))
        self.assertEqual(self.rules(*flags), OVERRUN)
        self.write("app/sizes.h", sizes(1024))
        self.assertEqual(self.rules(*flags), [])
        (self.root / "app/sizes.h").unlink()
        self.assertEqual(self.rules(*flags), OVERRUN)

    def test_a_nearer_header_in_the_repository(self):
        self.assertEqual(self.rules("app"), [])
        self.write("app/deep/down/sizes.h", sizes(1000))
        self.assertEqual(self.rules("app"), OVERRUN)

    def test_another_spelling_of_the_path(self):
        self.write(
            "app/main.cu",
            '#include <vector>\n#include "sizes.h"\n#define ONE 1\n' + KERNEL % "" + MAIN,
        )
        for path in ("app/main.cu", "./app/main.cu", "second/../app/main.cu"):
            self.assertEqual(self.rules(path), [])

    def test_other_flags(self):
        self.write("second/sizes.h", sizes("GIVEN"))
        self.assertEqual(self.rules("app", "-DGIVEN=1024"), [])
        self.assertEqual(self.rules("app", "-DGIVEN=1000"), OVERRUN)

    def test_a_kernel_in_another_file(self):
        self.write("app/main.cu", sizes(1000) + DECLARATION + MAIN)
        self.assertEqual(self.rules("app/main.cu"), [])
        self.write("lib/fill.cu", KERNEL % "")
        self.assertEqual(self.rules("app/main.cu"), OVERRUN)
        self.write("lib/fill.cu", KERNEL % GUARD)
        self.assertEqual(self.rules("app/main.cu"), [])


class Mishaps(InRepository):
    def setUp(self):
        super().setUp()
        self.write("fill.cuh", sizes(1000) + KERNEL % "")
        for name in ("a.cu", "b.cu"):
            self.write(name, '#include "fill.cuh"\n' + MAIN)
        self.expected = self.report(".", "--no-cache")
        self.assertEqual(len(self.expected["findings"]), 1)

    def test_damaged_entries(self):
        self.assertEqual(self.report("."), self.expected)
        for damage in (lambda data: data[: len(data) // 2], lambda data: b"\xff" * 9 + data[9:]):
            for path in self.entries():
                path.write_bytes(damage(path.read_bytes()))
            self.assertEqual(self.report("."), self.expected)

    def test_a_folder_that_cannot_be_made_or_written(self):
        self.cache.write_text("a file")
        self.assertEqual(self.report("."), self.expected)
        # Permissions would not stop root.
        self.cache.unlink()
        self.cache.mkdir()
        for name in ("precompiled", "results"):
            (self.cache / name).symlink_to("/proc/self")
        self.assertEqual(self.report("."), self.expected)

    def test_a_full_disk(self):
        def leave_little_room():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.assertEqual(self.report(".", preexec_fn=leave_little_room), self.expected)
        self.assertEqual(self.entries(), {})

    def test_a_kill_while_a_lock_is_held(self):
        with self.start(".") as process:
            while not list(self.cache.glob("*/*-lock")) and process.poll() is None:
                time.sleep(0.001)
            process.kill()
        self.assertEqual(self.report("."), self.expected)

    def test_parallel_runs(self):
        for process in [self.start(".", "-j2") for _ in range(3)]:
            self.assertEqual(self.finish(process), self.expected)


class Independence(InRepository):
    def expect_the_same_alone(self, *files):
        whole = self.report(".")["findings"]
        self.assertEqual([finding["severity"] for finding in whole], ["error"])
        for file in files:
            self.assertEqual(self.report(file)["findings"], whole, file)

    def test_sizes_from_a_caller_in_cxx_and_its_helper_in_c(self):
        launcher = "void launch(int *out, int count) { fill<<<4, 256>>>(out, count); }\n"
        self.write("gpu/fill.cu", KERNEL % "" + launcher)
        self.write("util/count.c", "int howMany(void) { return 1000; }\n")
        self.write(
            "app/main.cpp",
            """#include <cuda_runtime.h>
            extern "C" int howMany();
            void launch(int *out, int count);
            int main() {
              int *out;
              cudaMalloc(&out, howMany() * sizeof(int));
              launch(out, howMany());
            }""",
        )
        self.expect_the_same_alone("gpu/fill.cu")
        named = self.report("gpu/fill.cu", "app/main.cpp", "util/count.c")
        self.assertEqual(named["findings"], self.report(".")["findings"])

    def test_a_kernel_that_another_file_launches(self):
        self.write("gpu/fill.cu", KERNEL % "")
        self.write("app/main.cu", sizes(1000) + DECLARATION + MAIN)
        self.expect_the_same_alone("gpu/fill.cu", "app/main.cu")

    def test_a_header_that_only_its_farther_includer_misuses(self):
        self.write("gpu/fill.cuh", KERNEL % "")
        self.write("gpu/fill.cu", sizes(1024) + '#include "fill.cuh"\n' + MAIN)
        self.write("app/main.cu", sizes(1000) + '#include "../gpu/fill.cuh"\n' + MAIN)
        self.expect_the_same_alone("gpu/fill.cuh", "app/main.cu")
