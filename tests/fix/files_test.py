"""What --fix and --diff do to files, and the statuses that they end with."""

import codecs
import os
import subprocess

from tests.scratch import GUARDED, TOOL, UNGUARDED, ScratchTest

# Text beyond ASCII before the change, on its line, and in what the fix moves.
SWAPPED = """\
// {0}
__global__ void fill(float *out, int count) {{
  /* {0} */ int at = blockIdx.x * blockDim.x + threadIdx.x; // {0}
{1}  out[at] = 1;
}}
int main() {{
  int count = 1000000;
  float *out;
  cudaMalloc(&out, count * sizeof(float));
  /* {0} */ fill<<<{2}>>>(out, count);
}}"""


def forms(is_fixed):
    def text(words, line_end="\n"):
        sizes = [f"(count /* {words} */ + 255) / 256", "256"]
        guard = "  if (at >= count) return;\n" if is_fixed else ""
        launch = ", ".join(sizes if is_fixed else reversed(sizes))
        return SWAPPED.format(words, guard, launch).replace("\n", line_end)

    return {
        "utf-8.cu": text("größe 😀").encode(),
        "mark.cu": text("größe", "\r\n").encode("utf-8-sig"),
        "old-mac.cu": text("size", "\r").encode(),
        "mixed-ends.cu": text("size", "\r\n").replace("\r\n", "\n", 1).encode(),
        "dos.cu": text("size", "\r\n").encode() + b"\x1a",
        "latin-1.cu": text("größe à côté").encode("latin-1"),
        "cp1251.cu": text("размер").encode("cp1251"),
        "gbk.cu": text("誠 线程 索引").encode("gbk"),
        "utf-16le.cu": codecs.BOM_UTF16_LE + text("größe 上 😀", "\r\n").encode("utf-16-le"),
        "utf-16be.cu": codecs.BOM_UTF16_BE + text("größe").encode("utf-16-be"),
        "utf-32be.cu": codecs.BOM_UTF32_BE + text("😀").encode("utf-32-be"),
    }


class Files(ScratchTest):
    def write_all(self, contents):
        for name, content in contents.items():
            self.write(name, content)

    def assert_contents(self, contents):
        for name, content in contents.items():
            with self.subTest(name):
                self.assertEqual((self.folder / name).read_bytes(), content)

    def test_a_signal_leaves_no_temporary_file(self):
        for number in range(20):
            self.write(f"{number}.cu", UNGUARDED)
        command = [TOOL, "--cuda-path=none", "--fix", "."]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None and not list(self.folder.glob(".cuda-index-lint-*")):
                pass
            run.terminate()
        self.assertEqual(list(self.folder.glob(".cuda-index-lint-*")), [])
        self.assertEqual({self.read(f"{number}.cu") for number in range(20)}, {GUARDED})

    def test_fix_keeps_encodings_and_line_ends(self):
        self.write_all(forms(False))
        self.assertIn("fixed 11 findings in 11 files", self.lint("--fix", ".").err)
        self.assert_contents(forms(True))

    def test_git_applies_the_diff(self):
        names = ["with space.cu", 'q"uote\n\x1b[0m.cu', "ü/##[error].cu"]
        far_apart = UNGUARDED.replace("main", "first") + "\n" * 9 + UNGUARDED.replace("fill", "two")
        before = forms(False) | dict.fromkeys(names, far_apart.encode())
        fixed = far_apart.replace("  out[at]", "  if (at >= count) return;\n  out[at]")
        self.write_all(before)

        patch = self.lint("--diff", self.folder, status=1).stdout

        self.assert_contents(before)
        self.assertNotIn(b"\x1b", patch)
        self.execute("git", "apply", stdin=patch)
        self.assert_contents(forms(True) | dict.fromkeys(names, fixed.encode()))
        self.assertEqual(self.lint("--diff", ".").out, "")

    def test_the_diff_gives_no_orders_to_a_workflow_runner(self):
        self.write("a.cu", UNGUARDED.replace("  out[at] = 1;", "  out[at] = 1; /*\n::error::x */"))
        patch = self.lint("--diff", "a.cu", status=1, GITHUB_ACTIONS="true").out
        self.assertIn("+  if (at >= count) return;", patch)
        self.assertNotRegex(patch, r"(?m)^\s*::")

    def test_links_modes_and_other_files_stay(self):
        target = self.write("100%/real.cu", UNGUARDED)
        target.chmod(0o751)
        (self.folder / "link.cu").symlink_to(target)
        clean = self.write("clean.cu", GUARDED)
        untouched = clean.stat().st_ino, clean.stat().st_mtime_ns

        self.lint("--fix", "link.cu", "clean.cu")

        self.assertTrue((self.folder / "link.cu").is_symlink())
        self.assertEqual(target.read_text(), GUARDED)
        self.assertEqual(target.stat().st_mode & 0o7777, 0o751)
        self.assertEqual(os.listdir(target.parent), ["real.cu"])
        self.assertEqual((clean.stat().st_ino, clean.stat().st_mtime_ns), untouched)

    def test_a_read_only_file_is_an_error(self):
        self.write("a.cu", UNGUARDED).chmod(0o444)
        self.assertIn("not fixed: it is read-only", self.lint("--fix", "a.cu", status=2).err)
        self.assertEqual(self.read("a.cu"), UNGUARDED)

    def test_statuses(self):
        self.write("a.cu", UNGUARDED)
        self.lint("--fix", "--exit-non-zero-on-fix", "a.cu", status=1)
        self.lint("--fix", "--exit-non-zero-on-fix", "a.cu", status=0)
        self.write("b.cu", "__global__ void idle() {}\nvoid run() { idle<<<1, 2048>>>(); }\n")
        self.lint("--diff", "b.cu", status=0)
        self.assertIn("[block-too-large]", self.lint("--fix", "b.cu", status=1).out)

    def test_a_header_gets_one_guard_for_all_its_users(self):
        kernel, main = UNGUARDED.split("int main")
        self.write("fill.cuh", kernel)
        for name in "a.cu", "b.cu":
            self.write(name, '#include "fill.cuh"\nint main' + main)
        self.lint("--fix", "a.cu", "b.cu")
        self.assertEqual(self.read("fill.cuh"), GUARDED.split("int main")[0])

    def test_a_fix_that_breaks_another_file_is_not_made(self):
        def user(name, body):
            return f"""#include "grid.cuh"
                __global__ void {name}(float *out, int count) {{ {body} }}
                void run_{name}() {{
                  float *out;
                  cudaMalloc(&out, 1000 * sizeof(float));
                  {name}<<<blocksFor(1000), 256>>>(out, 1000);
                }}"""

        header = "inline int blocksFor(int count) { return count / 256; }\n"
        self.write("grid.cuh", header)
        guarded = "int at = blockIdx.x * 256 + threadIdx.x; if (at < count) out[at] = 1;"
        self.write("a.cu", user("a", guarded))
        self.write("b.cu", user("b", "out[blockIdx.x * 256 + threadIdx.x] = 1;"))
        self.write("c.cu", UNGUARDED)

        self.lint("--fix", "a.cu", status=1)
        self.lint("--fix", "--select=uncovered-elements", "a.cu", "b.cu", status=1)
        self.lint("--fix", ".", status=1)

        self.assertEqual(self.read("grid.cuh"), header)
        self.assertEqual(self.read("c.cu"), GUARDED)

    def test_a_kernel_keeps_what_a_file_that_is_not_named_needs(self):
        kernel = GUARDED.split("int main")[0].replace("at >= count", "at > count")
        caller = """void {}() {{
          float *out;
          cudaMalloc(&out, 4000);
          fill<<<4, 256>>>(out, {});
        }}"""
        declaration = "__global__ void fill(float *out, int count);\n"
        for last, is_fixed in [(999, False), (1000, True)]:
            with self.subTest(last):
                self.write("a.cu", kernel + caller.format("first", 1000))
                self.write("deep/b.cu", declaration + caller.format("second", last))
                self.lint("--fix", "a.cu", status=None)
                self.assertEqual("at >= count" in self.read("a.cu"), is_fixed)
