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

    def test_a_rewritten_index_is_tried_on_the_base(self):
        self.branch({"a.cu": kernel("a[i + 1] = 1;") + host()})
        for body, shape, places in [
            (["a[1 + i] = 1;"], "(n + 255) / 256, 256", []),
            (["int next = i + 1;", "a[next] = 1;"], "(255 + n) / 256, 256", []),
            (["a[2 + i] = 1;"], "(n + 255) / 256, 256", ["a.cu:3"]),
            (["a[1 + i] = 1;"], "5, 256", ["a.cu:3"]),
            (["a[i + 1] = 1;", "a[1 + i] = 2;"], "(n + 255) / 256, 256", ["a.cu:4"]),
        ]:
            with self.subTest(body):
                self.write("a.cu", kernel(*body) + host(launch(shape)))
                self.expect(places, *SINCE)

    def test_a_fault_that_another_hid_is_old(self):
        second = "a[500 + i / 4] = i;"
        self.branch({"a.cu": kernel("a[i / 2] = i;", second) + host(launch("1, 256"))})
        self.assertEqual(len(self.report(".")["findings"]), 1)
        self.write("a.cu", kernel("a[i] = i;", second) + host(launch("1, 256")))
        self.expect(["a.cu:4"], ".")
        self.expect([], *SINCE)

    def test_a_fault_that_a_caller_hid_is_old(self):
        launcher = kernel("if (i <= n) a[i] = 1;") + (
            "void clear(float *a, int n) { fill<<<(n + 255) / 256, 256>>>(a, a, n); }\n"
        )
        self.branch({"a.cu": launcher + "void step(float *a) { clear(a, 1024); }\n"})
        self.expect([], ".")
        self.write("a.cu", launcher)
        self.expect(["a.cu:3"], ".")
        self.expect([], *SINCE)

    def test_what_a_merge_brings_is_old(self):
        self.branch({"own.cu": GOOD})
        self.write("topic.cu", BAD.replace("fill", "ours"))
        self.commit()
        self.git("switch", "main")
        self.write("theirs.cu", BAD)
        self.commit()
        self.git("switch", "topic")
        self.git("merge", "--no-commit", "main")
        self.expect(["topic.cu:3"], *SINCE)
        self.expect([], "--changed-since=HEAD", ".")
        self.write("own.cu", BAD.replace("fill", "resolved"))
        self.expect(["own.cu:3"], "--changed-since=HEAD", ".")

    def test_a_nested_work_tree_is_no_part_of_the_change(self):
        self.branch({"a.cu": BAD})
        self.git("worktree", "add", "--detach", "nested")
        self.expect([], *SINCE)
        self.expect([], *SINCE, folder="nested")

    def test_an_included_file_of_any_name_may_be_renamed(self):
        self.branch({"k.def": kernel(), "a.cu": '#include "k.def"\n' + host()})
        self.git("mv", "k.def", "kernels.def")
        self.write("a.cu", '#include "kernels.def"\n' + host())
        self.expect([], *SINCE)

    def test_only_files_that_the_change_bears_on_can_give_status_2(self):
        typed = '#include "real.def"\n' + GOOD.replace("float", "real")
        self.branch(
            {
                "lost.cu": typed.replace("real.def", "absent.h"),
                "binary.cu": "\0",
                "real.def": "typedef float real;\n",
                "typed.cu": typed,
                "good.cu": GOOD,
            }
        )
        self.write("good.cu", "// Edited.\n" + GOOD)
        self.assertIn("3 files untouched", self.lint("--strict", *SINCE, status=0).stderr)
        self.write(".cuda-index-lint.yaml", "# Makes every file count.\n")
        self.assertIn("not analysed", self.lint("--strict", *SINCE, status=0).stderr)
        (self.root / "real.def").unlink()
        self.assertIn("'real.def' not found", self.lint("--strict", *SINCE, status=2).stderr)

    def test_a_header_that_is_named_alone_answers_for_its_users(self):
        files = {
            "grid.cuh": "inline int blocksFor(int n) { return (n + 255) / 256; }\n",
            "sizes.cuh": "#define THREADS 256\n",
            "base.cuh": "constexpr int kScale = 1;\n",
            "switch.cuh": "#define WIDE 0\n",
        }
        user = "".join(f'#include "{name}"\n' for name in files)
        user += "#if WIDE\n#define FACTOR 8\n#else\n#define FACTOR 1\n#endif\n"
        user += "constexpr int kThreads = THREADS * kScale * FACTOR;\n"
        user += kernel(GUARD, "a[i] = 1;") + host(launch("blocksFor(n), kThreads"))
        other = '#include "sizes.cuh"\n' + BAD.replace("fill", "unrelated")
        self.branch(files | {"a_first.cu": other, "user.cu": user})
        for name, old, new in [
            ("grid.cuh", "(n + 255)", "n"),
            ("sizes.cuh", "256", "2048"),
            ("base.cuh", "1", "8"),
            ("switch.cuh", "0", "1"),
        ]:
            with self.subTest(name):
                self.expect([], name)
                self.write(name, files[name].replace(old, new))
                for options in ([], ["--changed-since=main"]):
                    (finding,) = self.report(*options, name, status=1)["findings"]
                    self.assertEqual(finding["file"], "user.cu")
                self.write(name, files[name])

    def test_gits_remedy_is_passed_on(self):
        self.branch({"a.cu": GOOD})
        self.environment["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
        self.refuses("git config --global --add safe.directory", *SINCE)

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
