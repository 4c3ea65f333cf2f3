"""--replay on the CPU, of recordings from the mock driver and of one from a GPU."""

import shutil

from recording import GATHER, HERE, RecordingTest

from tests.scratch import UNGUARDED


def places(report):
    return [(each["rule"], each["line"]) for each in report["findings"]]


class Replay(RecordingTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", GATHER)

    def test_a_kernel_in_a_python_string_is_found(self):
        self.execute("rm", "a.cu")
        self.write("a.py", f"import cupy\ncupy.RawKernel('''\n{GATHER}''', 'gather')\n")
        self.record("gather([3, 10])")
        self.assertIn("_Z6gather", self.read("run/seal.json"))
        (finding,) = self.replay()["findings"]
        self.assertEqual((finding["file"], finding["line"]), ("a.py", 5))
        self.assertIn("at line 5", finding["verification"]["message"])

    def test_an_index_from_real_data_is_observed(self):
        self.record("gather([3, 9, 12, 0])")
        report = self.replay()
        (finding,) = report["findings"]
        self.assertEqual((finding["rule"], finding["severity"]), ("out-of-bounds", "error"))
        self.assertEqual(finding["witness"]["values"], {"count": 4})
        self.assertEqual(finding["verification"]["sizes"], "recording")
        self.assertIn("thread 2 at in[12] of 10 elements", finding["verification"]["message"])
        names = {
            key: [each["message"] for each in report["replay"][key]]
            for key in ["kernels_covered", "kernels_never_launched"]
        }
        self.assertEqual(
            names, {"kernels_covered": ["gather"], "kernels_never_launched": ["unused"]}
        )
        text = self.lint("--replay=run", ".", status=1, CUDA_VISIBLE_DEVICES="")
        self.assertIn("observed on the CPU: 1 out-of-bounds read", text.out)
        self.assertIn("never launched: unused", text.err)

    def test_good_data_passes(self):
        self.record("gather([3, 9, 0])")
        (run,) = self.replay(status=0)["replay"]["runs"]
        self.assertEqual(run["verification"]["verdict"], "not-reproduced")

    def test_large_contents_come_back_whole_and_damage_anywhere_is_found(self):
        self.record("gather([at % 7 for at in range(1_200_000)] + [10])")
        (run,) = self.replay()["replay"]["runs"]
        self.assertIn("by block 37500, thread 0 at in[10]", run["verification"]["message"])
        # No address depends on what `out` holds, so the run itself never reads that file.
        (launch,) = self.launches()
        file = self.folder / "run/data" / launch["allocations"][0]["contents"]
        file.write_bytes(file.read_bytes()[:-1])
        self.assertIn("is damaged", self.lint("--replay=run", ".", status=2).err)

    def test_each_kind_of_fault_in_a_launch_is_reported(self):
        self.write(
            "a.cu", GATHER.replace("out[at] = in[picks[at]]", "\nout[picks[at]] =\n at + in[at]")
        )
        self.record("gather([1, 0, 1], size=2)")
        self.assertEqual(places(self.replay()), [("overlapping-writes", 4), ("out-of-bounds", 5)])

    def test_pointers_are_followed_through_structs_and_arrays(self):
        self.write(
            "a.cu",
            "struct Rows { int count; int **rows; };\n"
            "__global__ void clear(Rows table) { table.rows[threadIdx.x][table.count] = 0; }\n",
        )
        self.record(
            """
            rows = allocate([allocate([0] * size).value for size in (9, 5)], ctypes.c_uint64)
            launch("_Z5clear4Rows", 1, 2, (ctypes.c_uint64 * 2)(5, rows.value))
            """
        )
        (finding,) = self.replay()["findings"]
        self.assertEqual(finding["witness"]["threads"][0]["threadIdx"], [1, 0, 0])

    def test_memory_that_may_not_be_what_it_seems_gives_no_finding(self):
        self.write(
            "a.cu",
            "__global__ void clear(int *begin, int *end) {\n"
            "  for (int *at = begin + threadIdx.x; at < end; at += 4096) { *at = 0; if (at > begin + 99999) break; }\n"
            "}\n",
        )
        self.record(
            """
            launch("_Z5clearPiS_", 1, 32, *allocate([0] * 16, pieces=2))
            launch("_Z5clearPiS_", 1, 4, ctypes.c_uint64(1 << 40), ctypes.c_uint64(2 << 40))
            """
        )
        runs = self.replay(status=0)["replay"]["runs"]
        self.assertEqual([run["verification"]["verdict"] for run in runs], ["inconclusive"] * 2)

    def test_a_refused_launch_is_a_finding(self):
        self.record("gather([1], threads=2048)")
        self.assertEqual(places(self.replay()), [("block-too-large", 1)])

    def test_a_static_finding_is_marked(self):
        self.write("a.cu", UNGUARDED)
        self.record("launch('_Z4fillPfi', 4, 256, allocate([0] * 1000), 1000)")
        (finding,) = self.replay()["findings"]
        self.assertEqual(finding["rule"], "missing-guard")
        self.assertEqual(finding["verification"]["sizes"], "recording")

    def test_a_launch_that_contradicts_a_proof_is_said_to(self):
        self.write("a.cu", UNGUARDED.replace("1000", "1024"))
        self.record("launch('_Z4fillPfi', 4, 256, allocate([0] * 1000), 1000)")
        (problem,) = self.replay()["problems"]
        self.assertIn("was proved in bounds", problem["message"])

    def test_a_changed_signature_is_named_and_skipped(self):
        self.record("gather([12]); gather([12], name='_Z5otherv')")
        self.write("a.cu", GATHER.replace("int count", "long count"))
        report = self.replay(status=0)
        self.assertIn(
            "'gather(int*, int const*, int const*, int)'", report["problems"][0]["message"]
        )
        self.assertEqual(sum(report["replay"]["not_replayed"].values()), 2)

    def verdicts(self, status=0):
        return [
            each["verification"]["verdict"] for each in self.replay(status=status)["replay"]["runs"]
        ]

    def test_a_run_on_contents_that_were_not_kept_is_not_clean(self):
        self.record("gather([12], is_captured=True)")
        self.assertEqual(self.verdicts(), ["inconclusive"])

    def test_a_pointer_from_before_its_buffer_is_not_held_to_the_neighbour(self):
        self.write(
            "a.cu",
            "__global__ void clear(int *field, int *other, int first) {\n"
            "  field[first + threadIdx.x] = 0;\n  other[threadIdx.x] = 0;\n}\n",
        )
        self.record(
            """
            lower, upper = allocate([0] * 256, pieces=2)
            launch("_Z5clearPiS_i", 1, 128, lower, allocate([0] * 128), 128)
            launch("_Z5clearPiS_i", 1, 64, lower, lower, 128)
            """
        )
        self.assertEqual(self.verdicts(), ["inconclusive"] * 2)

    def test_an_overrun_into_the_neighbour_is_still_found(self):
        self.write("a.cu", "__global__ void clear(int *out) { out[threadIdx.x] = 0; }\n")
        self.record("launch('_Z5clearPi', 1, 160, allocate([0] * 256, pieces=2)[0])")
        self.assertEqual(self.verdicts(status=1), ["confirmed"])

    def test_a_stated_block_replaces_the_one_that_the_driver_was_given(self):
        attribute = "__block_size__((32, 1, 1), (2, 1, 1))"
        self.write("a.cu", GATHER.replace("void gather", f"void {attribute} gather"))
        self.record("gather([0] * 31 + [12], threads=1)")
        (run,) = self.replay("--arch=sm_90")["replay"]["runs"]
        self.assertEqual((run["grid"], run["block"]), ([2, 1, 1], [32, 1, 1]))

    def test_accessors_are_known_under_their_later_name(self):
        self.write(
            "a.cu",
            "#include <torch/extension.h>\n"
            "__global__ void clear(torch::PackedTensorAccessor32<float, 1> x) { x[threadIdx.x] = 0; }\n",
        )
        self.record(
            """
            launch(
                "_Z5clearN5torch10headeronly6detail27GenericPackedTensorAccessorINS1_14TensorAccessor"
                "IN3c108ArrayRefIlEEfLm0ENS0_16DefaultPtrTraitsEiEEN2at6detail16IndexBoundsCheckILm1E"
                "iEEfLm1ES7_iEE",
                1, 32, (ctypes.c_uint64 * 2)(allocate([0] * 30).value, 30 + (1 << 32)),
            )
            """
        )
        self.assertEqual(self.verdicts(status=1), ["confirmed"])

    LAMBDAS = """\
template <class F> __global__ void each(F f) { f(threadIdx.x); }
int main() {
  int *small, *large;
  cudaMalloc(&small, 128); cudaMalloc(&large, 256);
  each<<<1, 32>>>([=] __device__(int at) { small[at] = at; });
}
"""

    def test_a_new_lambda_is_not_run_on_an_old_ones_arguments(self):
        self.write("a.cu", self.LAMBDAS)
        self.record("launch('_Z4eachIZ4mainEUliE_EvT_', 1, 32, allocate([0] * 32))")
        edited = self.LAMBDAS.replace("= at;", "= 2 * at;")
        other = "  each<<<1, 32>>>([=] __device__(int at) { large[at + 32] = at; });\n"
        added = self.LAMBDAS.replace("  each<<<", other + "  each<<<")
        replaced = self.LAMBDAS.replace("small[at]", "large[at + 32]")
        for text, verdicts in [
            (edited, ["not-reproduced"]),
            (added, ["not-reproduced"]),
            (replaced, []),
        ]:
            self.write("a.cu", text)
            self.assertEqual(self.verdicts(), verdicts)
        (self.folder / "run/seal.json").unlink()
        self.write("a.cu", added)
        self.assertIn("record it again", self.replay(status=0)["problems"][0]["message"])

    def test_members_and_parameters_may_be_renamed_but_not_moved(self):
        source = (
            "struct Part { int *data; int first, count; };\n"
            "__global__ void clear(Part part, int step, int limit) {\n"
            "  if (threadIdx.x < part.count && threadIdx.x < limit)\n"
            "    part.data[part.first + threadIdx.x * step] = 0;\n}\n"
        )
        self.write("a.cu", source)
        self.record(
            "launch('_Z5clear4Partii', 1, 32, (ctypes.c_uint64 * 2)(allocate([0] * 8).value, 8 << 32), 1, 32)"
        )
        for old, new, verdicts in [
            ("count", "length", ["not-reproduced"]),
            ("first, count", "count, first", []),
            ("int step, int limit", "int limit, int step", []),
        ]:
            with self.subTest(new):
                self.write("a.cu", source.replace(old, new))
                self.assertEqual(self.verdicts(), verdicts)
        (self.folder / "run/seal.json").unlink()
        self.write(
            "a.cu", source.replace("int *data; int first, count;", "int first, count, *data;")
        )
        self.assertEqual(self.verdicts(), [])

    def test_a_recording_that_is_cut_short_is_said_to_be(self):
        self.record("gather([1]); gather([12, 1])")
        journal = self.read("run/launches.jsonl")
        for text in (journal[:-20], "".join(journal.splitlines(keepends=True)[:-1])):
            self.write("run/launches.jsonl", text)
            self.assertIn("cut short", self.replay(status=0)["problems"][0]["message"])
            self.replay("--strict", status=2)
        self.write("run/launches.jsonl", journal.rstrip())
        self.assertEqual(self.replay()["problems"], [])

    def test_a_kernel_that_two_files_define_is_not_guessed(self):
        self.record("gather([12])")
        self.write("b.cu", GATHER)
        self.assertIn("several kernels", self.replay(status=0)["problems"][0]["message"])

    def test_faults_pass_through_the_gate(self):
        self.record("gather([3, 9])")
        self.execute("git", "add", "a.cu")
        self.execute("git", "commit", "--message=Start")
        self.write("a.cu", GATHER.replace("picks[at]]", "picks[at] + 1]"))
        self.assertEqual(len(self.replay("--changed-since=HEAD")["findings"]), 1)
        self.replay("--write-baseline=known.json", status=0)
        self.replay("--baseline=known.json", status=0)
        self.execute("git", "commit", "--all", "--message=Break")
        self.write("a.cu", "// Moved.\n" + self.read("a.cu"))
        self.assertEqual(
            self.replay("--changed-since=HEAD", status=0)["omitted"]["before_change"], 1
        )
        self.write("a.cu", self.read("a.cu").replace("+ 1];", "+ 1]; // NOLINT(out-of-bounds)"))
        self.replay(status=0)

    def test_a_bad_recording_is_refused_with_its_cause(self):
        self.record("gather([12])")
        journal = self.read("run/launches.jsonl")
        for text, cause in [
            (journal.replace('"version":1', '"version":2'), "needs a newer cuda-index-lint"),
            ("{}\n", "--record did not write it"),
            (journal.replace('"grid":[1', '"grid":[-1'), "line 2 of launches.jsonl is damaged"),
            (journal.replace('"bytes":40', '"bytes":4000000000'), "too large"),
            (journal.replace('"bytes":40', '"bytes":44'), "is damaged"),
            (journal.replace('"contents":"', '"contents":"../'), "wrong name"),
        ]:
            with self.subTest(cause):
                self.write("run/launches.jsonl", text)
                self.assertIn(cause, self.lint("--replay=run", ".", status=2).err)
        self.assertIn("has no file", self.lint("--replay=absent", ".", status=2).err)

    def test_a_recording_of_version_1_from_a_gpu_still_opens(self):
        shutil.copy(HERE / "data/tables.cu", self.folder / "a.cu")
        expected = [
            (line.split("observed: ")[1], number)
            for number, line in enumerate(self.read("a.cu").splitlines(), 1)
            if "observed: " in line
        ]
        report = self.replay(recording=str(HERE / "data/tables"))
        self.assertEqual(places(report), expected)
        self.assertEqual(report["problems"], [])
        self.assertNotIn("inconclusive", str(report["replay"]["runs"]))
