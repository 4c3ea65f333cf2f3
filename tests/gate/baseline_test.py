"""--write-baseline and --baseline."""

import json
import re
import shutil
from pathlib import Path

from scratch import BAD, GOOD, Scratch, host, kernel, launch, related_lines

WRITE = ("--write-baseline", "known.json")
USE = ("--baseline", "known.json", ".")
VERSION_1 = Path(__file__).parent / "data" / "version-1"


class Baseline(Scratch):
    def recorded(self):
        return [each["file"] for each in json.loads(self.text())["entries"]]

    def text(self):
        return (self.root / "known.json").read_text()

    def test_it_is_sorted_and_depends_on_no_order_or_folder(self):
        for name in ("b.cu", "a.cu", "sub/c.cu"):
            self.write(name, BAD)
        self.assertIn("3 findings in the baseline", self.lint(*WRITE, ".", status=0).stderr)
        self.assertEqual(self.recorded(), ["a.cu", "b.cu", "sub/c.cu"])
        first = self.text()
        self.lint("--write-baseline=../known.json", "c.cu", "../b.cu", "../a.cu", folder="sub")
        self.assertEqual(self.text(), first)
        self.expect([], "--baseline=../known.json", "c.cu", folder="sub")

    def test_writing_keeps_the_entries_of_files_that_were_not_checked(self):
        for name in ("fixed.cu", "gone.cu", "other.cu"):
            self.write(name, BAD)
        self.lint(*WRITE, ".", status=0)
        self.write("fixed.cu", GOOD)
        (self.root / "gone.cu").unlink()
        self.lint(*WRITE, "fixed.cu", status=0)
        self.assertEqual(self.recorded(), ["other.cu"])

    def test_writing_keeps_what_the_run_could_not_have_found(self):
        files = {
            "real.h": "typedef float real;\n",
            "k.h": kernel().replace("float", "real") + "inline " + host(name="first"),
            "a.cu": '#include "real.h"\n#include "k.h"\n' + host(),
            "b.cu": BAD,
        }
        for name, text in files.items():
            self.write(name, text)
        self.lint(*WRITE, ".", status=0)
        whole = self.text()
        self.assertEqual(len(self.recorded()), 3)
        for missing in ("real.h", "k.h"):
            (self.root / missing).unlink()
            self.lint(*WRITE, ".")
            self.assertEqual(self.text(), whole)
            self.write(missing, files[missing])
        self.lint(*WRITE, "--select=block-too-large", ".", status=0)
        self.assertEqual(self.text(), whole)
        self.write("b.cu", "\0")
        self.lint(*WRITE, ".", status=2)
        self.assertEqual(self.text(), whole)

    def test_files_of_version_1_hold_however_the_code_is_laid_out(self):
        shutil.copytree(VERSION_1, self.root, dirs_exist_ok=True)
        everything = self.report(".")["findings"]
        self.assertEqual(
            [(each["rule"], each["severity"]) for each in everything],
            [
                ("missing-guard", "warning"),
                ("wrong-guard", "error"),
                ("shared-race", "error"),
                ("block-too-large", "error"),
            ],
        )
        source = (self.root / "src/old.cu").read_text()
        layouts = {
            "as it was": source,
            "on one line": source.replace("\n", " "),
            "a token a line": re.sub(r"([][(),;{}])", r" /* note */\r\n\t\1\r\n", source),
        }
        for name, text in layouts.items():
            with self.subTest(name):
                self.write("src/old.cu", text)
                self.expect([], *USE)

    def test_a_second_bug_of_the_same_kind_in_the_same_kernel_is_new(self):
        self.write("a.cu", kernel("a[i] += 1;") + host())
        self.lint(*WRITE, ".", status=0)
        for body, line in [
            (("a[i] += 1;", "b[i] = 1;"), 4),
            (("b[i] = 1;", "a[i] += 1;"), 3),
            (("a[i] += 1;", "a[i] += 1;"), 4),
            (("a[i] += 2;", "a[i] += 1;"), 3),
            (("b[i] += 1;",), 3),
        ]:
            with self.subTest(body):
                self.write("a.cu", kernel(*body) + host())
                self.expect([f"a.cu:{line}"], *USE)

    def test_a_second_overlap_or_race_is_new(self):
        tiles = "__shared__ float s[256], t[256]; int x = threadIdx.x;"
        race = "{0}[x] = 1; a[i] += {0}[255 - x];"
        for old, new in [
            ("a[i / 2] = i;", "b[i / 2] = i;"),
            (tiles + race.format("s"), race.format("t")),
        ]:
            with self.subTest(old):
                self.write("a.cu", kernel(old) + host(launch("2, 256")))
                self.lint(*WRITE, ".", status=0)
                self.write("a.cu", kernel(old, new) + host(launch("2, 256")))
                self.expect(["a.cu:4"], *USE)

    def test_a_second_launch_is_new(self):
        self.write("a.cu", BAD)
        self.lint(*WRITE, ".", status=0)
        self.write("a.cu", kernel() + host(launch().replace("a, b", "b, a"), launch()))
        [finding] = self.expect(["a.cu:3"], *USE)["findings"]
        self.assertEqual(related_lines(finding, "a.cu") & {8, 9}, {8})

    def test_what_is_not_a_baseline_is_neither_used_nor_replaced(self):
        self.write("a.cu", BAD)
        self.refuses("'known.json' as a baseline: No such file", *USE)
        ours = '{"format": "cuda-index-lint baseline", "version": '
        for text, cause in [
            (ours + "2}", "version 2 needs a newer cuda-index-lint; this one reads 1"),
            (ours + '1, "entries": [7]}', "entry 1 has no 'file'"),
            ('{"version": 1, "findings": []}', "--write-baseline did not write it"),
            ("<<<<<<< HEAD", "it is not JSON"),
            ("[" * 1_000_000, "it nests too deeply"),
        ]:
            self.write("known.json", text)
            self.refuses(cause, *USE)
            self.refuses(cause, *WRITE, ".")
            self.assertEqual(self.text(), text)
        self.refuses("the name of a source file", "--write-baseline", "a.cu", ".")
        self.refuses("cannot be combined with '--shard'", *WRITE, "--shard=1/2", ".")
