"""Facts under `assume`, and the memory that a hardening witness may need."""

from scratch import Scratch

CONFIGURATION = ".cuda-index-lint.yaml"
KERNEL = """\
__global__ void copy(float *out, const float *in, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = in[at];
}
"""
BY_PARAMETERS = (
    KERNEL
    + """\
void run(float *out, const float *in, int count) { copy<<<(count + 255) / 256, 256>>>(out, in, count); }
"""
)
BY_FIELDS = (
    KERNEL
    + """\
enum Kind { Whole, Part };
struct Array { Kind kind; int sides[2]; float *data; Array *source; };
void run(Array *to) {
  const Array *from = to->source;
  if (from->sides[0] != to->sides[0]) return;
  copy<<<(to->sides[0] + 255) / 256, 256>>>(to->data, from->data, to->sides[0]);
}
"""
)


class Assume(Scratch):
    def assume(self, source, subject, *facts):
        self.write("a.cu", source)
        self.write(
            CONFIGURATION, f"assume:\n  {subject}:\n" + "".join(f"    - {f}\n" for f in facts)
        )

    def proved(self):
        return self.report(".", status=0)["summary"]["proved"]

    def test_extents_of_parameters_give_proofs(self):
        self.assume(BY_PARAMETERS, "run", "extent(out) >= count", "bytes(in) >= 4 * count")
        self.assertEqual(self.proved(), 2)

    def test_an_overrun_of_a_stated_extent_is_found(self):
        self.assume(BY_PARAMETERS.replace("in[at]", "in[at + 1]"), "run", "extent(in) >= count")
        self.expect(["a.cu:3"], ".")

    def test_a_condition_excludes_a_witness(self):
        unguarded = BY_PARAMETERS.replace("if (at < count) ", "")
        self.assume(unguarded, "run", "count > 0")
        self.expect(["a.cu:3"], ".")
        self.assume(unguarded, "run", "count % 256 == 0")
        self.expect([], ".")

    def test_facts_of_a_type_hold_for_every_object_from_out_of_sight(self):
        self.assume(BY_FIELDS, "Array", "kind == Whole", "extent(data) >= sides[0]")
        self.assertEqual(self.proved(), 2)

    def test_an_extent_holds_only_where_it_was_stated(self):
        caller = (
            "void either(float *out, const float *in, int count, bool isFirst) {\n"
            "  if (isFirst) run(out, in, count);\n"
            "  else copy<<<(count + 255) / 256, 256>>>(out, in, count);\n}\n"
        )
        self.assume(BY_PARAMETERS + caller, "run", "extent(out) >= count")
        self.assertEqual(self.proved(), 1)

    def test_an_allocation_in_sight_outranks_a_fact(self):
        caller = "int main() { float *a; cudaMalloc(&a, 400); run(a, a, 1000); }\n"
        self.assume(BY_PARAMETERS + caller, "run", "extent(out) >= count", "extent(in) >= count")
        self.expect(["a.cu:3"], ".")

    def test_what_a_caller_in_sight_works_out_is_checked(self):
        unguarded = BY_PARAMETERS.replace("if (at < count) ", "")
        for caller in [
            "int main() { for (int n = 256; n < 9999; n += 100) { MAKE; run(a, a, n); } }",
            "int main(int, char **words) { int n = atoi(words[1]); MAKE; run(a, a, n); }",
            "void go(int whole) { int n = whole / 2; MAKE; run(a, a, n); }",
        ]:
            with self.subTest(caller):
                caller = caller.replace("MAKE", "float *a; cudaMalloc(&a, n * sizeof(float))")
                self.assume(unguarded + caller, "run", "count % 256 == 0")
                self.expect(["a.cu:3"], ".")

    def test_a_callees_extent_does_not_replace_its_callers(self):
        facts = "assume:\n  outer:\n    - extent(a) >= n\n  run:\n    - extent(out) >= count\n"
        for body, places in {
            "run(a, b, n / 2); copy<<<(n + 255) / 256, 256>>>(a, b, n);": [],
            "run(a, b, 2 * n);": ["a.cu:3"],
        }.items():
            with self.subTest(body):
                self.write(
                    "a.cu", BY_PARAMETERS + f"void outer(float *a, float *b, int n) {{ {body} }}"
                )
                self.write(CONFIGURATION, facts)
                self.expect(places, ".")

    def test_an_extent_ends_with_the_call_that_it_is_stated_for(self):
        caller = (
            "void go(float *a, float *b, int n) { run(a, b, n); copy<<<n, 256>>>(a, b, 2 * n); }"
        )
        self.assume(BY_PARAMETERS + caller, "run", "extent(out) >= count")
        self.assertEqual(self.proved(), 1)

    def test_mistakes_are_reported_with_their_line(self):
        for subject, facts, cause in [
            ("run", ["count > 0", "cuont < 9"], ":4:7: the fact about 'run' does not fit"),
            ("run", ["count >"], ":3:7: in a fact about 'run': expected a name"),
            ("run", ["extent(in) < 4"], ":3:7: in a fact about 'run': an extent is a fact of its"),
            ("rnu", ["count > 0"], ":3:7: no source has a function or a type 'rnu'"),
            ("copy", ["count > 0"], "it is a kernel"),
            (
                "run",
                ["count > 9", "count != 3", "count < 5"],
                ":5:7: this fact contradicts the one",
            ),
            ("run", ["count % 2 == 0", "count % 2 == 1"], ":4:7: this fact contradicts the one"),
        ]:
            with self.subTest(facts):
                self.assume(BY_PARAMETERS, subject, *facts)
                self.assertIn(cause, self.lint(".", status=2).stderr)

    def test_a_call_that_breaks_a_fact_is_an_error(self):
        self.assume(BY_PARAMETERS + "void go(float *a) { run(a, a, 7); }\n", "run", "count > 9")
        self.assertIn(":3:7: this fact does not hold", self.lint(".", status=2).stderr)


class Hardening(Scratch):
    ROWS = """\
template <int step> __global__ void fill(float *out, int cols) {
  for (int col = threadIdx.x; col < cols; col += 256) out[size_t(blockIdx.y) * cols + col] = step;
}
void run(float *out, int rows, int cols, bool isFirst) {
  if (cols != 65536) return;
  if (isFirst) fill<1><<<dim3(1, rows), 256>>>(out, cols);
  else fill<2><<<dim3(1, rows), 256>>>(out, cols);
}
"""

    def test_one_finding_for_a_launcher_names_the_check(self):
        self.write("a.cu", self.ROWS)
        (finding,) = self.report("--select=+hardening", ".")["findings"]
        self.assertIn("assert 'rows <= 65535'", finding["help"]["message"])

    INDIRECT = """\
struct Array { long sides[3], steps[3]; char *data; };
#define SIDE(name, array, axis) const long name##axis = (array) ? (array)->sides[axis] : 0
static long rowsOf(const Array *any) { return any->sides[1] * any->sides[2]; }
__global__ void fill(char *data, int cols, long step) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  *(float *)(data + at / cols * step) = 0;
}
__global__ void rows(float *out) { out[blockIdx.y * 32L + threadIdx.x] = 0; }
void run(Array *to, float *out) {
  %s
}
"""

    def hardened(self, body):
        self.write("a.cu", self.INDIRECT % body)
        (finding,) = self.report("--select=+hardening", ".")["findings"]
        return finding

    def test_the_check_uses_the_launchers_own_names(self):
        for body, check in {
            "SIDE(side, to, 1); rows<<<dim3(1, side1), 32>>>(out);": "'side1 <= 65535'",
            "long count = rowsOf(to); rows<<<dim3(1, count), 32>>>(out);": "'count <= 65535'",
            "rows<<<dim3(1, rowsOf(to)), 32>>>(out);": "that grid.y is at most 65535",
        }.items():
            with self.subTest(body):
                self.assertIn(f"assert {check} before", self.hardened(body)["help"]["message"])

    def test_a_contract_names_what_a_macro_reads(self):
        self.write("a.cu", self.INDIRECT % "SIDE(side, to, 1); rows<<<dim3(1, side1), 32>>>(out);")
        contract = self.lint("--contracts", ".", status=0).stdout
        self.assertIn("[0, 32 * side1)", contract)
        self.assertIn("side1 <= 65535", contract)

    def test_a_misalignment_is_blamed_on_the_stride(self):
        finding = self.hardened("fill<<<64, 256>>>(to->data, to->sides[0], to->steps[1]);")
        self.assertIn("some values of 'to->steps[1]'", finding["message"])

    def test_a_witness_must_fit_the_gpu(self):
        self.write("a.cu", self.ROWS)
        self.write(CONFIGURATION, "gpu-memory: 8\n")
        self.expect([], "--select=+hardening", ".")
