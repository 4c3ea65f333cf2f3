"""--contracts, and narrowed-contract on a launcher whose buffers come from out of sight."""

import random

from scratch import Scratch

SINCE = ("--changed-since", "main", ".")
LIBRARY = """\
__global__ void scaleRows(float *out, const float *in, const float *scales, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  for (int row = blockIdx.y; row < rows; row += gridDim.y) {
    const int64_t at = int64_t(row) * cols + col;
    out[at] = in[at] * scales[row];
  }
}
void scale(float *out, const float *in, const float *scales, int rows, int cols) {
  scaleRows<<<dim3((cols + 127) / 128, min(rows, 1024)), 128>>>(out, in, scales, rows, cols);
}
"""


class Contracts(Scratch):
    def clauses(self):
        (contract,) = self.report("--contracts", ".", status=0)["contracts"]
        return {
            (each["buffer"], each["kind"]): each["text"]
            for each in contract["clauses"]
            if "buffer" in each
        }

    def test_each_buffer_gets_its_range(self):
        self.write("a.cu", LIBRARY)
        self.assertEqual(
            self.clauses(),
            {
                ("out", "writes"): "[0, rows * cols)",
                ("in", "reads"): "[0, rows * cols)",
                ("scales", "reads"): "[0, rows)",
            },
        )
        summary = self.report(".")["summary"]
        self.assertEqual((summary["proved"], summary["under_contract"]), (0, 3))
        self.assertRegex(self.lint("--contracts", ".").stdout, r"scales +reads \[0, rows\)")

    def test_an_index_from_memory_is_said_to_be_unknown(self):
        self.write("a.cu", LIBRARY.replace("scales[row]", "scales[int(in[at])]"))
        self.assertIn(("scales", "unknown"), self.clauses())
        self.assertEqual(self.report(".")["summary"]["under_contract"], 3)

    def test_ranges_agree_with_brute_force(self):
        dice = random.Random(1)
        for _ in range(12):
            pitch = dice.choice(["cols", "cols + 3", "2 * cols", "rows"])
            index = f"row * ({pitch}) + col * {dice.randint(1, 3)} + {dice.randint(0, 5)}"
            with self.subTest(index):
                self.write("a.cu", LIBRARY.replace("in[at]", f"in[{index}]"))
                begin, end = self.clauses()["in", "reads"][1:-1].split(", ", 1)
                sizes = {"rows": dice.randint(1, 9), "cols": dice.randint(1, 200)}
                touched = [
                    eval(index, {**sizes, "row": row, "col": col})
                    for row in range(sizes["rows"])
                    for col in range(sizes["cols"])
                ]
                self.assertLessEqual(eval(begin, sizes), min(touched))
                self.assertEqual(eval(end, sizes), max(touched) + 1)


class NarrowedContract(Scratch):
    def setUp(self):
        super().setUp()
        self.write("a.cu", LIBRARY)
        self.commit()
        self.git("switch", "--create", "topic")

    def change(self, old, new):
        self.assertIn(old, LIBRARY)
        self.write("a.cu", LIBRARY.replace(old, new))

    def test_harmful_changes_are_stopped(self):
        for old, new, said in [
            ("row < rows", "row <= rows", "past what 'scale' needed"),
            ("scales[row]", "scales[col]", "past what 'scale' needed of 'scales'"),
            ("(cols + 127) / 128", "max(cols / 128, 1)", "leaves part of 'out' unwritten"),
            ("int64_t(row)", "row", "overflow"),
            ("min(rows, 1024)", "rows", "makes a launch of 'scale' fail"),
        ]:
            with self.subTest(new):
                self.change(old, new)
                (finding,) = self.report(*SINCE, status=1)["findings"]
                self.assertEqual(finding["rule"], "narrowed-contract")
                self.assertIn(said, finding["message"])

    def test_harmless_changes_pass(self):
        for old, new in [
            ("scaleRows", "scaleEachRow"),
            ("cols", "width"),
            ("min(rows, 1024)", "min(rows, 64)"),
            ("scales[row]", "scales[0]"),
        ]:
            with self.subTest(new):
                self.change(old, new)
                self.expect([], *SINCE)

    def test_a_check_that_refuses_the_call_excuses_it(self):
        checked = LIBRARY.replace("  scaleRows<<<", "  assert(rows <= 65535);\n  scaleRows<<<")
        self.write("a.cu", "#include <cassert>\n" + checked.replace("min(rows, 1024)", "rows"))
        self.expect([], *SINCE)

    def test_a_launcher_with_many_axes_is_compared(self):
        axes = ", ".join(f"int {name}" for name in "abcdef")
        volume = LIBRARY.replace("int rows, int cols) {\n  scaleRows", axes + ") {\n  scaleRows")
        volume = volume.replace(
            "  scaleRows<<<", "  int rows = a * b * c, cols = d * e * f;\n  scaleRows<<<"
        )
        self.write("a.cu", volume)
        self.commit()
        self.write("a.cu", volume.replace("scales[row]", "scales[row + 1]"))
        self.expect(["a.cu:6"], "--changed-since", "HEAD", ".")

    def test_an_index_that_nothing_bounds_may_change_its_meaning(self):
        self.change("scales[row]", "scales[reinterpret_cast<const int *>(in)[row]]")
        self.commit()
        self.change("scales[row]", "scales[reinterpret_cast<const int *>(in)[row] * cols + col]")
        self.expect([], "--changed-since", "HEAD", ".")

    def test_static_launchers_are_told_apart(self):
        first = LIBRARY.replace("void scale(", "static void scale(")
        both = first + first.replace("scale", "weigh") + "auto table = {scale, weigh};\n"
        self.write("a.cu", "#include <initializer_list>\n" + both)
        self.commit()
        self.write(
            "a.cu", "#include <initializer_list>\n" + both.replace("weighs[row]", "weighs[col]")
        )
        self.expect(["a.cu:18"], "--changed-since", "HEAD", ".")

    def test_a_changed_signature_is_listed_as_not_compared(self):
        self.change("void scale(", "void scale(bool unused, ")
        (remark,) = self.expect([], *SINCE)["uncompared"]
        self.assertEqual(remark["message"], "'scale' is new, or has other parameters now")

    def test_a_renamed_file_is_still_compared(self):
        (self.root / "a.cu").unlink()
        self.write("b.cu", LIBRARY.replace("scales[row]", "scales[row + 1]"))
        self.expect(["b.cu:6"], *SINCE)

    def test_a_comment_accepts_the_change(self):
        self.change("scales[row];", "scales[row + 1]; // NOLINT(narrowed-contract)")
        self.assertEqual(self.expect([], *SINCE)["omitted"]["suppressed"], 1)
