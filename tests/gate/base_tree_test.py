"""The base revision is the real old tree, and what it excuses is no more than it had."""

import json

from scratch import BAD, GOOD, Scratch, host, kernel, launch

SINCE = ("--changed-since", "main", ".")
SIZED = '#include "size.h"\n' + kernel() + host(launch("4, WIDTH"))
FITS, OVERRUNS = "#define WIDTH 250\n", "#define WIDTH 256\n"
LIBRARY = kernel() + (
    "void go(int n) {\n  float *a, *b; cudaMalloc(&a, n * 4); cudaMalloc(&b, n * 4);\n"
    f"  {launch()}\n}}\n"
)


class BaseTree(Scratch):
    def branch(self, files):
        for name, text in files.items():
            self.write(name, text)
        self.commit()
        self.git("switch", "--create", "topic")

    def link(self, name, target):
        (self.root / name).unlink(missing_ok=True)
        (self.root / name).symlink_to(target)

    def test_a_new_file_is_absent_from_the_base(self):
        choice = f'#if __has_include("wide.h")\n{OVERRUNS}#else\n{FITS}#endif\n'
        self.branch({"a.cu": SIZED, "size.h": choice})
        self.write("wide.h", "")
        self.expect(["a.cu:4"], *SINCE)

    def test_a_moved_header_leaves_findings_old(self):
        self.branch({"src/a.cu": SIZED, "include/size.h": OVERRUNS})
        self.git("mv", "include/size.h", "src")
        self.expect([], *SINCE)

    def test_a_link_is_read_as_it_led_before(self):
        self.link("size.h", "fits.h")
        self.branch({"a.cu": SIZED, "fits.h": FITS, "wide.h": OVERRUNS, "same.h": OVERRUNS})
        self.link("size.h", "wide.h")
        self.expect(["a.cu:4"], *SINCE)
        self.commit()
        self.git("branch", "--force", "main")
        self.link("size.h", "same.h")
        self.expect([], *SINCE)

    def test_a_link_to_another_folder_hides_nothing(self):
        self.link("include", "fits")
        self.branch({"a.cu": SIZED, "fits/size.h": FITS, "wide/size.h": OVERRUNS})
        self.link("include", "wide")
        self.expect(["a.cu:4"], "-Iinclude", *SINCE)

    def test_a_submodule_needs_its_old_commit_only_if_it_is_read(self):
        self.write("third/size.h", FITS)
        for command in ("init", "add .", "commit -m Start"):
            self.git("-C", "third", *command.split())
        self.write("a.cu", BAD)
        self.git("add", "a.cu")
        self.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},third")
        self.git("commit", "--message=Start")
        self.expect([], "--changed-since=main", "a.cu")
        self.write("a.cu", SIZED)
        self.refuses("git fetch --unshallow", "-Ithird", "--changed-since=main", "a.cu")

    def test_an_old_warning_does_not_excuse_a_new_error(self):
        self.branch({"a.cu": LIBRARY})
        self.lint("--write-baseline=known.json", ".", status=0)
        self.expect([], "--baseline=known.json", ".")
        self.write("a.cu", LIBRARY + "int main() { go(1000); }\n")
        self.expect(["a.cu:3"], *SINCE)
        self.expect(["a.cu:3"], "--baseline=known.json", ".")

        released = json.loads((self.root / "known.json").read_text())
        del released["entries"][0]["warning"]
        self.write("known.json", json.dumps(released))
        self.expect([], "--baseline=known.json", ".")

    def test_only_problems_that_the_change_bears_on_are_annotated(self):
        broken = '#include "absent.h"\n' + GOOD
        self.branch({"old.cu": broken, "new.cu": GOOD})
        self.write("new.cu", broken)
        self.write(".cuda-index-lint.yaml", "# Makes every file count.\n")
        result = self.lint("--format=github", *SINCE)
        self.assertIn("file=new.cu", result.stdout)
        self.assertNotIn("old.cu", result.stdout)
        self.assertIn("2 files incomplete", result.stderr)

    def test_shards_give_the_fingerprints_of_a_whole_run(self):
        self.write("one.cuh", f"#ifdef FIRST\n{kernel()}#else\n{kernel()}#endif\n")
        self.write("a.cu", '#define FIRST\n#include "one.cuh"\n' + host())
        self.write("b.cu", '#include "one.cuh"\n' + host())

        def fingerprints(*options):
            return [each["fingerprint"] for each in self.report(*options, ".")["findings"]]

        whole = fingerprints()
        self.assertEqual(len(set(whole)), 2)
        self.assertCountEqual(fingerprints("--shard=1/2") + fingerprints("--shard=2/2"), whole)
