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
        (contract,) = self.report("--contracts", ".")["contracts"]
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
                ("out", "writes"): "all of [0, rows * cols)",
                ("in", "reads"): "[0, rows * cols)",
                ("scales", "reads"): "[0, rows)",
            },
        )
        summary = self.report(".")["summary"]
        self.assertEqual((summary["proved"], summary["under_contract"]), (0, 3))
        self.assertRegex(self.lint("--contracts", ".").stdout, r"scales +reads \[0, rows\)")

    def test_a_range_with_holes_is_not_said_to_be_written_whole(self):
        for old, new in [
            ("(cols + 127) / 128", "cols / 128"),
            ("(cols + 127) / 128", "min((cols + 127) / 128, 4096)"),
            ("row += gridDim.y", "row += 2 * gridDim.y"),
            ("out[at] =", "if (in[at] > 0) out[at] ="),
            ("out[at] =", "if (row != 3) out[at] ="),
            ("out[at] =", "out[2 * at] ="),
            ("  scaleRows<<<", "  if (rows > 8) scaleRows<<<"),
        ]:
            with self.subTest(new):
                self.write("a.cu", LIBRARY.replace(old, new))
                self.assertNotIn("all of", self.clauses()["out", "writes"])

    def test_clauses_hold_past_the_limit_of_a_grid(self):
        kernel = "__global__ void rows(float *out) { out[blockIdx.y * 32L + threadIdx.x] = 0; }\n"
        for blocks, clauses in {
            "n": ["all of [0, 32 * n)", "n <= 65535"],
            "(n + 15) / 16": ["all of [0, 32 * ((n + 15) / 16))", "(n + 15) / 16 <= 65535"],
            "min(n, 65535)": ["all of [0, 32 * min(n, 65535))"],
        }.items():
            with self.subTest(blocks):
                launcher = (
                    f"void run(float *out, int n) {{ rows<<<dim3(1, {blocks}), 32>>>(out); }}"
                )
                self.write("a.cu", kernel + launcher)
                (contract,) = self.report("--contracts", ".")["contracts"]
                self.assertEqual([each["text"] for each in contract["clauses"]], clauses)

    def test_ranges_are_in_the_parameters_own_elements(self):
        kernels = (
            "struct Body { double mass; float x; char tag; };\n"
            "__global__ void zero(float *o, int n) { if (blockIdx.x < n) o[blockIdx.x] = 0; }\n"
            "__global__ void untag(Body *b, int n) { if (blockIdx.x < n) b[blockIdx.x].tag = 0; }\n"
        )
        for declared, launch, clause in [
            ("unsigned char", "zero<<<n, 1>>>((float *)p, n)", "all of [0, 4 * n)"),
            ("void", "zero<<<n, 1>>>((float *)p, n)", "all of bytes [0, 4 * n)"),
            ("double", "zero<<<n, 1>>>((float *)p, n)", "all of bytes [0, 4 * n)"),
            ("Body", "untag<<<n, 1>>>(p, n)", "[0, n)"),
        ]:
            with self.subTest(declared):
                self.write("a.cu", kernels + f"void run({declared} *p, int n) {{ {launch}; }}")
                self.assertEqual(self.clauses(), {("p", "writes"): clause})

    def test_copies_and_unseen_callees_are_part_of_a_contract(self):
        more = "  cudaMemcpy(copied, in, rows * 8L, cudaMemcpyDefault);\n  finish(out);\n  scaleRows<<<"
        text = LIBRARY.replace("  scaleRows<<<", more).replace(
            "void scale(", "void scale(int *copied, "
        )
        self.write("a.cu", "void finish(float *);\n" + text)
        clauses = self.clauses()
        self.assertEqual(clauses["copied", "writes"], "all of [0, 2 * rows)")
        self.assertIn("given to 'finish'", clauses["out", "unknown"])

    def test_the_page_shows_them(self):
        self.write("a.cu", LIBRARY)
        self.assertIn(
            "all of [0, rows * cols)", self.lint("--contracts", "--format=html", ".").stdout
        )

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
            ("row < rows", "row < rows + 1", "past what 'scale' needed"),
            ("scales[row]", "scales[col]", "past what 'scale' needed of 'scales'"),
            ("(cols + 127) / 128", "(cols + 120) / 128", "leaves part of 'out' unwritten"),
            ("int64_t(row)", "row", "overflow"),
            ("min(rows, 1024)", "rows", "makes a launch of 'scale' fail"),
        ]:
            with self.subTest(new):
                self.change(old, new)
                (finding,) = self.report(*SINCE, status=1)["findings"]
                self.assertEqual(finding["rule"], "narrowed-contract")
                self.assertIn(said, finding["message"])

    def test_a_launch_with_sizes_that_are_not_modelled_is_compared(self):
        source = """\
__global__ void halve(float *out, const float *in, int n) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < n; at += gridDim.x * blockDim.x)
    out[at] = in[at] / 2;
}
void run(float *out, const float *in, const int *sides, int rank, int passes) {
  int n = 1;
  for (int axis = 0; axis < rank; ++axis) n *= sides[axis];
  for (int pass = 0; pass < passes; ++pass) halve<<<(n + 255) / 256, 256>>>(out, in, n);
}
"""
        self.write("a.cu", source)
        self.commit()
        self.write("a.cu", source.replace("256", "128").replace("255", "127"))
        self.assertEqual(
            self.report("--changed-since", "HEAD", ".")["summary"]["launches_not_compared"], 0
        )
        self.write("a.cu", source.replace("in[at]", "in[at + 1]"))
        (finding,) = self.report("--changed-since", "HEAD", ".", status=1)["findings"]
        self.assertIn("past what 'run' needed of 'in'", finding["message"])

    def test_an_output_that_is_no_longer_written_is_stopped(self):
        launch = LIBRARY.splitlines()[-2]
        for old, new in [("out[at] = in[at] * scales[row];", ""), (launch, "")]:
            with self.subTest(old):
                self.change(old, new)
                (finding,) = self.report(*SINCE, status=1)["findings"]
                self.assertIn("leaves 'out' unwritten", finding["message"])

    HISTOGRAM = """\
__global__ void count(int *h, const int *x, int n, int bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] >= 0 && x[i] < bins) atomicAdd(&h[x[i]], 1);
}
__global__ void clear(int *h, int bins) { h[blockIdx.x] = 0; }
void wipe(int *h, int bins);
void histogram(int *h, const int *x, int n, int bins) {
  cudaMemset(h, 0, bins * sizeof(int));
  count<<<(n + 255) / 256, 256>>>(h, x, n, bins);
}
"""

    def test_memsets_are_compared(self):
        memset = "cudaMemset(h, 0, bins * sizeof(int));"
        self.write("a.cu", self.HISTOGRAM)
        self.commit()
        for new, status, uncompared in [
            ("cudaMemset(h, 0, n * sizeof(int));", 1, 0),
            ("cudaMemset(h, 0, bins);", 1, 0),
            ("", 1, 0),
            ("cudaMemsetAsync(h, 0, sizeof *h * bins);", 0, 0),
            ("if (bins > 0) clear<<<bins, 1>>>(h, bins);", 0, 0),
            ("wipe(h, bins);", 0, 1),
        ]:
            with self.subTest(new):
                self.write("a.cu", self.HISTOGRAM.replace(memset, new))
                report = self.report("--changed-since", "HEAD", ".", status=status)
                self.assertEqual(report["summary"]["launches_not_compared"], uncompared)

    def test_a_workspace_may_go(self):
        two = """\
__global__ void twice(float *to, const float *from) { to[blockIdx.x] = 2 * from[blockIdx.x]; }
void run(float *out, float *spare, const float *in, int n) {
  twice<<<n, 1>>>(spare, in);
  twice<<<n, 1>>>(out, spare);
}
"""
        self.write("a.cu", two)
        self.commit()
        self.write(
            "a.cu",
            two.replace("  twice<<<n, 1>>>(spare, in);\n", "").replace("out, spare", "out, in"),
        )
        self.expect([], "--changed-since", "HEAD", ".")

    def test_only_changed_launches_are_named_as_not_compared(self):
        opaque = LIBRARY.replace("scale", "grow").replace("(cols + 127) / 128", "int(sqrtf(cols))")
        self.write("a.cu", LIBRARY + opaque)
        self.commit()
        since = ("--changed-since", "HEAD", ".")
        self.write("a.cu", "// Moved.\n" + LIBRARY.replace("1024", "512") + opaque)
        self.assertEqual(self.expect([], *since)["summary"]["launches_not_compared"], 0)
        self.write("a.cu", LIBRARY + opaque.replace("1024", "512"))
        self.assertEqual(self.expect([], *since)["summary"]["launches_not_compared"], 1)
        result = self.lint("--format=github", *since)
        self.assertRegex(result.stdout, "::notice .*file=a.cu,line=20.*not compared.*'grow'")
        self.assertIn("a.cu:20:6: 'grow' has no launch", result.stderr)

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

    def test_instantiations_are_matched_though_their_kernel_gains_a_parameter(self):
        before = (
            "template <int N> __global__ void mark(int *v) { v[threadIdx.x * N] = 1; }\n"
            "template <int N> static void run(int *v, int n) { mark<N><<<1, 32>>>(v); }\n"
            "void (*table[])(int *, int) = {run<1>, run<2>};\n"
        )
        self.write("a.cu", before)
        self.commit()
        after = before.replace("(int *v)", "(int *v, int skip)").replace("* N]", "* N + skip]")
        self.write("a.cu", after.replace(">>>(v)", ">>>(v, 1)"))
        report = self.report("--changed-since", "HEAD", ".")
        self.assertEqual({each["rule"] for each in report["findings"]}, {"narrowed-contract"})

    def test_a_buffer_that_is_allocated_on_first_use_is_compared_with_itself(self):
        lazy = """\
struct Model { float *moments; long count; };
__global__ void decay(float *moments, long count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) moments[at] *= 0.9f;
}
void update(Model *model) {
  if (model->moments == nullptr) {
    cudaMalloc(&model->moments, model->count * sizeof(float));
    cudaMemset(model->moments, 0, model->count * sizeof(float));
  }
  decay<<<(model->count + 511) / 512, 512>>>(model->moments, model->count);
}
"""
        self.write("a.cu", lazy)
        self.commit()
        self.write("a.cu", lazy + "int unrelated;\n")
        self.expect([], "--changed-since", "HEAD", ".")

    def test_a_changed_signature_is_listed_as_not_compared(self):
        self.change("void scale(", "void scale(bool unused, ")
        (remark,) = self.expect([], *SINCE)["uncompared"]
        self.assertEqual(remark["message"], "'scale' is new, or has other parameters now")

    def test_an_entry_point_in_a_header_is_listed_once(self):
        self.write("shared.cuh", LIBRARY.replace("scale", "grow"))
        for name in ("b.cu", "c.cu"):
            self.write(name, '#include "shared.cuh"\n')
        (remark,) = self.expect([], *SINCE)["uncompared"]
        self.assertIn("'grow' is new", remark["message"])

    def test_a_renamed_file_is_still_compared(self):
        (self.root / "a.cu").unlink()
        self.write("b.cu", LIBRARY.replace("scales[row]", "scales[row + 1]"))
        self.expect(["b.cu:6"], *SINCE)

    def test_a_comment_accepts_the_change(self):
        self.change("scales[row];", "scales[row + 1]; // NOLINT(narrowed-contract)")
        self.assertEqual(self.expect([], *SINCE)["omitted"]["suppressed"], 1)

    def test_verify_runs_both_revisions(self):
        self.change("col >= cols", "col > cols + 1")
        (finding,) = self.report("--verify=cpu", "--select=narrowed-contract", *SINCE)["findings"]
        self.assertEqual(finding["verification"]["verdict"], "confirmed")
        self.assertIn("the base revision runs the same call", finding["verification"]["message"])

    def test_faults_that_need_the_sizes_of_a_call_are_stopped(self):
        tiled = LIBRARY.replace(
            "  if (col >= cols) return;",
            "  extern __shared__ float tile[];\n"
            "  for (int at = threadIdx.x; at < rows; at += blockDim.x) tile[at] = scales[at];\n"
            "  __syncthreads();\n"
            "  if (col >= cols) return;",
        )
        tiled = tiled.replace("* scales[row]", "* tile[row]").replace("128>>>", "128, rows * 4>>>")
        self.write("a.cu", tiled)
        self.commit()
        self.git("branch", "--force", "main")
        for old, new in [
            ("rows * 4>>>", "cols>>>"),
            ("out[at] =", "out[at / rows] += 1; out[at] ="),
        ]:
            with self.subTest(new):
                self.write("a.cu", tiled.replace(old, new))
                self.lint(*SINCE, status=1)
