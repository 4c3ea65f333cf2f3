"""`-` with --stdin-filename."""

from hosts import HOST, HostTest

from tests.scratch import GUARDED, UNGUARDED


class StandardInput(HostTest):
    def pipe(self, text, name, *arguments, status=1):
        return self.lint("-", "--stdin-filename", name, *arguments, stdin=text.encode(), status=status)

    def test_it_stands_for_the_file_whether_that_exists_or_not(self):
        self.write("old.cu", GUARDED)
        for name in "old.cu", "new.cu", "nowhere/new.cu":
            self.assertRegex(self.pipe(UNGUARDED, name).out, rf"{name}:3:3: error.*\n +3 \|   out")
        self.assertIn("a.py:5:3: error", self.pipe(HOST, "a.py").out)
        self.assertIn("verified on the CPU", self.pipe(UNGUARDED, "a.cu", "--verify=cpu").out)

    def test_a_header_is_checked_through_its_users(self):
        kernel, main = GUARDED.split("int main")
        self.write("fill.cuh", kernel)
        self.write("main.cu", '#include "fill.cuh"\nint main' + main)
        self.assertIn("fill.cuh:3:3: error", self.pipe(UNGUARDED.split("int main")[0], "fill.cuh").out)
        self.lint(".")

    def test_comments_configuration_and_the_gate_apply(self):
        self.pipe(UNGUARDED.replace("= 1;", "= 1; // NOLINT"), "a.cu", status=0)
        self.write("sub/.cuda-index-lint.yaml", "exclude: [a.cu]\n")
        self.pipe(UNGUARDED, "sub/a.cu", status=0)
        self.write("good.cu", GUARDED)
        self.write("bad.cu", UNGUARDED)
        self.execute("git", "add", ".")
        self.execute("git", "commit", "--quiet", "-m", "Change")
        self.pipe(UNGUARDED, "good.cu", "--changed-since=HEAD")
        self.pipe("\n" + UNGUARDED, "bad.cu", "--changed-since=HEAD", status=0)

    def test_a_fix_goes_to_standard_output(self):
        self.write("a.cu", "// On disk.\n")
        self.assertEqual(self.pipe(UNGUARDED, "a.cu", "--fix", status=0).out, GUARDED)
        self.assertEqual(self.pipe(GUARDED, "a.cu", "--fix", status=0).out, GUARDED)
        self.assertIn("+  if (at >= count) return;", self.pipe(UNGUARDED, "a.cu", "--diff").out)
        self.assertEqual(self.read("a.cu"), "// On disk.\n")

    def test_wrong_use_is_named(self):
        self.assertIn("'-' needs '--stdin-filename'", self.lint("-", status=2).err)
        self.assertIn("needs '-'", self.lint("--stdin-filename=a.cu", ".", status=2).err)
        self.assertIn("its extension", self.pipe("", "a.txt", status=2).err)
        self.assertIn("binary", self.pipe("\0", "a.cu", status=2).err)
