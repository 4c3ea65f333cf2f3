"""Pull requests, simulated with Git: old findings pass and new ones fail."""

import os

from scratch import BAD, EXACT, GOOD, GUARD, Scratch, host, kernel, launch, related_lines

SINCE = ("--changed-since", "main", ".")
INCLUDE = '#include "k.cuh"\n'


class ChangedSince(Scratch):
    def branch(self, files):
        for name, text in files.items():
            self.write(name, text)
        self.commit()
        self.git("switch", "--create", "topic")

    def test_old_findings_pass_and_a_new_one_fails(self):
        self.branch({"old.cu": BAD, "good.cu": GOOD})
        self.write("old.cu", "// Moved down.\n\n" + BAD.replace("a[i] = 1", "a[ i ] =\n 2"))
        self.commit()
        self.assertEqual(self.expect([], *SINCE)["omitted"]["before_change"], 1)
        self.assertIn("1 finding from before the change\nno other", self.lint(*SINCE).stderr)
        self.write("good.cu", BAD)
        self.commit()
        self.expect(["good.cu:3"], *SINCE)

    def test_only_the_launch_the_kernel_or_a_header_changed(self):
        files = {
            "main.cu": INCLUDE + '#include "size.def"\n' + host(launch("GRID, 250")),
            "k.cuh": kernel(),
            "size.def": "#define GRID 4\n",
        }
        self.branch(files)
        for name, old, new in [
            ("main.cu", "250", "256"),
            ("k.cuh", "a[i]", "a[i + 1]"),
            ("size.def", "4", "5"),
        ]:
            with self.subTest(name):
                self.write(name, files[name].replace(old, new))
                self.expect(["k.cuh:3"], *SINCE)
                self.write(name, files[name])

    def test_a_new_launch_or_access_of_a_faulty_kernel_is_new(self):
        self.branch({"k.cuh": kernel(), "old.cu": INCLUDE + host()})
        self.write("new.cu", INCLUDE + host())
        [finding] = self.expect(["k.cuh:3"], *SINCE)["findings"]
        self.assertEqual({note["file"] for note in finding["related"]}, {"k.cuh", "new.cu"})
        (self.root / "new.cu").unlink()
        self.write("k.cuh", kernel("a[i] = 1;", "b[i] = 1;"))
        self.expect(["k.cuh:4"], *SINCE)

    def test_renames_and_moves_are_old_but_a_copy_is_new(self):
        self.branch({"src/k.cuh": kernel(), "src/main.cu": INCLUDE + host(), "one.cu": BAD})
        self.git("mv", "src", "lib")
        self.git("mv", "lib/k.cuh", "lib/kernels.cuh")
        self.write("lib/main.cu", '#include "kernels.cuh"\n' + host())
        (self.root / "one.cu").rename(self.root / "two.cu")
        self.expect([], *SINCE)
        self.expect([], "--changed-since=main", "../two.cu", folder="lib")
        self.write("one.cu", BAD)
        self.expect(["two.cu:3"], *SINCE)

    def test_the_change_starts_where_the_branch_left(self):
        self.branch({"a.cu": BAD})
        self.git("switch", "main")
        self.write("a.cu", GOOD)
        self.commit()
        self.git("switch", "topic")
        self.expect([], *SINCE)

    def test_taking_a_suppression_away_is_a_change(self):
        self.branch({"a.cu": kernel("a[i] = 1; // NOLINT(missing-guard)") + host()})
        self.write("a.cu", BAD)
        self.expect(["a.cu:3"], *SINCE)

    def test_only_the_launch_that_changed_is_named(self):
        self.branch({"a.cu": kernel() + host(launch(), launch(EXACT))})
        self.write("a.cu", kernel() + host(launch(), launch("5, 250")))
        [finding] = self.expect(["a.cu:3"], *SINCE)["findings"]
        self.assertEqual(related_lines(finding, "a.cu") & {8, 9}, {9})

    def test_a_change_in_a_submodule_counts(self):
        self.write("sub/old.cu", BAD)
        self.write("sub/k.cuh", kernel(GUARD, "a[i] = 1;"))
        for command in (["init"], ["add", "."], ["commit", "--message=Start"]):
            self.git("-C", "sub", *command)
        self.branch({"main.cu": '#include "sub/k.cuh"\n' + host()})
        self.write("sub/k.cuh", kernel())
        self.git("-C", "sub", "commit", "--all", "--message=Break")
        self.expect(["sub/k.cuh:3"], *SINCE)

    def test_neither_the_work_tree_nor_the_index_is_written(self):
        self.branch({"a.cu": GOOD, "touched.cu": BAD})
        self.write("a.cu", BAD)
        os.utime(self.root / "touched.cu", (1, 1))

        def stamps():
            return {path: path.stat().st_mtime_ns for path in self.root.rglob("*")}

        before = stamps()
        self.expect(["a.cu:3"], *SINCE)
        self.assertEqual(stamps(), before)

    def test_a_revision_is_never_an_option_or_shell_text(self):
        self.branch({"a.cu": BAD})
        self.refuses("takes a Git revision", "--changed-since=--output=made", ".")
        for revision in ("main; touch made", "$(touch made)", "^main", "main..topic", "main:a.cu"):
            self.refuses("is not a commit", "--changed-since", revision, ".")
        self.assertFalse((self.root / "made").exists())

    def test_missing_history_is_an_error_that_says_what_to_do(self):
        self.branch({"a.cu": GOOD})
        self.write("a.cu", BAD)
        self.commit()
        self.git("clone", "--depth=1", "--no-single-branch", self.root.as_uri(), "../shallow")
        for revision in ("HEAD~1", "origin/main"):
            self.refuses("fetch-depth: 0", "--changed-since", revision, ".", folder="../shallow")
        self.write("../loose/a.cu", BAD)
        self.refuses("not in a Git repository", *SINCE, folder="../loose")
