"""--record, against the mock driver."""

import stat
import sys

from recording import DRIVER, GATHER, MOCKED, RecordingTest

from tests.scratch import TOOL


class Record(RecordingTest):
    def test_the_command_keeps_its_output_and_status(self):
        result = self.record("gather([1, 2]); print('own'); raise SystemExit(7)", status=7)
        self.assertEqual(result.out, "own\n")
        self.assertEqual(result.err, "recorded 1 launch of 1 kernel in run\n")

    def test_a_recording_is_private(self):
        self.record("gather([1, 2])")
        for path in [self.folder / "run", *(self.folder / "run").rglob("*")]:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)

    def test_equal_contents_are_stored_once_and_compressed(self):
        self.record("gather([0] * 50000); gather([0] * 50000)")
        files = list((self.folder / "run/data").iterdir())
        self.assertEqual((len(self.launches()), len(files)), (2, 2))
        self.assertLess(sum(file.stat().st_size for file in files), 1000)

    def test_room_is_kept_for_awkward_sizes(self):
        result = self.record(
            """
            for blocks in range(1, 30): gather([0] * 32 * blocks)
            gather([0] * 1001)
            for count in range(33, 60): gather([0] * count)
            """,
            "--record-launches=4",
        )
        sizes = [launch["allocations"][0]["bytes"] // 4 for launch in self.launches()]
        self.assertEqual(sizes, [32, 64, 1001, 33])
        self.assertIn("27 launches not recorded: it is like one that was kept", result.err)
        self.assertIn("26 launches not recorded: the budget of launches", result.err)

    def test_contents_beyond_the_budget_are_said_to_be_missing(self):
        program = "import random; gather([random.getrandbits(31) for _ in range(400000)])"
        result = self.record(program, "--record-mib=1")
        self.assertIn("1 launch recorded in part: contents did not fit the budget", result.err)
        self.write("a.cu", GATHER)
        (run,) = self.replay(status=0)["replay"]["runs"]
        self.assertEqual(run["verification"]["verdict"], "inconclusive")

    def test_threads_and_children_are_recorded(self):
        self.record(
            """
            workers = [
                threading.Thread(target=gather, args=([1],), kwargs={"name": f"k{number}"})
                for number in range(8)
            ]
            for worker in workers: worker.start()
            for worker in workers: worker.join()
            os.chdir("/")
            import subprocess, sys
            subprocess.run([sys.executable, "-c", "import device; device.launch('child', 1, 1)"])
            """
        )
        names = {launch["kernel"] for launch in self.launches()}
        self.assertEqual(names, {"child", *(f"k{number}" for number in range(8))})

    def test_captures_and_graphs_are_listed(self):
        result = self.record("gather([1], is_captured=True); driver.mockLaunchGraph()")
        self.assertIn("1 launch recorded in part: it went into a graph", result.err)
        self.assertIn("1 launch not recorded: it is the launch of a whole graph", result.err)
        self.assertEqual(list((self.folder / "run/data").iterdir()), [])

    def test_a_launch_keeps_its_stream(self):
        self.record("gather([1]); gather([2, 3], is_captured=True)")
        on_default, on_other = (launch["stream"] for launch in self.launches())
        self.assertEqual(on_default, 0)
        self.assertNotEqual(on_other, 0)

    def test_a_kill_leaves_the_launches_readable(self):
        self.record("gather([10]); os.kill(os.getpid(), signal.SIGKILL)", status=137)
        with (self.folder / "run/launches.jsonl").open("a") as journal:
            journal.write('{"launch": "torn')
        self.write("a.cu", GATHER)
        self.assertEqual(len(self.replay()["findings"]), 1)

    def test_pytorch_keeps_its_pool_and_is_asked_for_its_tensors(self):
        self.execute("cc", "-shared", "-Wl,-soname,libc10_cuda.so", "-xc", "/dev/null", "-o", "c10")
        program = """
            import sys, types
            assert "PYTORCH_NO_CUDA_MEMORY_CACHING" not in os.environ
            ctypes.CDLL("./c10")
            pool = allocate([12] * (1 << 19)).value
            sizes = [(8, "active_allocated"), (0, "inactive"), (40, "active_allocated")]
            blocks = [{"size": 512, "requested_size": size, "state": state} for size, state in sizes]
            segment = {"address": pool, "total_size": 2 << 20, "blocks": blocks}
            module = types.SimpleNamespace(_cuda_memorySnapshot=%s)
            sys.modules["torch._C"] = module
            first, second = ctypes.c_uint64(pool), ctypes.c_uint64(pool + 1024)
            launch("_Z6gatherPiPKiS1_i", 1, 32, allocate([0]), second, first, 1)
            """
        self.write("a.cu", GATHER)
        for snapshot in ("lambda pool: {'segments': [segment]}", "lambda: {'segments': [segment]}"):
            with self.subTest(snapshot):
                self.record(program % snapshot, "--keep-torch-pool")
                (finding,) = self.replay()["findings"]
                self.assertIn("in[12] of 10 elements", finding["verification"]["message"])
                self.execute("rm", "-r", "run")
        result = self.record(program % "lambda pool: 1 / 0")
        self.assertIn("could not be asked where the tensors", result.err)
        (run,) = self.replay(status=0)["replay"]["runs"]
        self.assertEqual(run["verification"]["verdict"], "inconclusive")

    def test_cupy_arrays_end_where_they_were_asked_to(self):
        library = "cupy/cuda/memory.so"
        self.write(library, "")
        self.execute("cc", "-shared", "-xc", "/dev/null", "-o", library)
        self.write("a.cu", GATHER)
        self.record(
            f"""
            import gc, sys, types
            ctypes.CDLL("./{library}")
            class Array(types.SimpleNamespace): pass
            class Chunk(types.SimpleNamespace): pass
            sys.modules["cupy"] = types.SimpleNamespace(ndarray=Array)
            sys.modules["cupy.cuda.memory"] = types.SimpleNamespace(PooledMemory=Chunk)
            pool = allocate([12] * 256).value
            def array(start, offset, length):
                data = types.SimpleNamespace(ptr=start + offset, mem=Chunk(ptr=start, size=512))
                return Array(data=data, nbytes=length)
            whole, head, tail = (array(pool + 512, *part) for part in [(0, 40), (0, 8), (8, 32)])
            indices = array(pool, 0, 8)
            first, second = ctypes.c_uint64(pool), ctypes.c_uint64(pool + 512)
            launch("cupy_fill", 1, 32, first)
            launch("_Z6gatherPiPKiS1_i", 1, 32, allocate([0]), second, first, 1)
            """
        )
        self.assertEqual(len(self.launches()), 1)
        (finding,) = self.replay()["findings"]
        self.assertIn("in[12] of 10 elements", finding["verification"]["message"])

    def test_kernels_of_one_name_may_have_other_parameters(self):
        self.record("launch('scale', 1, 32, 1, 2, 3); launch('scale', 1, 32, 1)")
        self.assertEqual([len(each["arguments"]) for each in self.launches()], [3, 1])

    def test_an_argument_that_is_missing_does_no_harm(self):
        result = self.record(
            """
            sizes, pointers = (ctypes.c_size_t * 1)(4), (ctypes.c_void_p * 1)(None)
            driver.mockLaunch(b"k", 1, 1, None, ctypes.c_size_t(1), sizes, pointers)
            """
        )
        self.assertIn("1 launch not recorded: its arguments were not found", result.err)

    def test_a_limit_on_file_sizes_does_not_kill_the_program(self):
        result = self.record(
            """
            import random, resource
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))
            for count in range(1001, 1009): gather([random.getrandbits(31) for _ in range(count)])
            """
        )
        self.assertIn("recorded in part", result.err)

    def test_a_refused_launch_is_kept_whatever_the_budget(self):
        self.write("a.cu", GATHER)
        for refusal, rule in [
            ("gather([1], threads=2048)", "block-too-large"),
            ("os.environ['MOCK_REFUSAL'] = '720'; gather([1])", "invalid-launch"),
        ]:
            with self.subTest(rule):
                result = self.record(f"gather([0] * 33); {refusal}", "--record-launches=1")
                self.assertNotIn("not recorded", result.err)
                self.assertEqual([each["rule"] for each in self.replay()["findings"]], [rule])
                self.execute("rm", "-r", "run")

    def test_of_a_reserved_range_only_what_is_mapped_counts(self):
        self.record(
            """
            first, second = allocate([0] * 64, pieces=2)
            driver.mockReserve(ctypes.c_uint64(first.value - 4096), ctypes.c_size_t(1 << 30))
            launch("k", 1, 1, second)
            """
        )
        (allocation,) = self.launches()[0]["allocations"]
        self.assertEqual(allocation["bytes"], 256)
        self.assertIn("contents", allocation)

    def test_cupti_is_found_wherever_the_commands_python_imports_it_from(self):
        library = self.outside / "site/nvidia/cuda_cupti/lib/libcupti.so.12"
        library.parent.mkdir(parents=True)
        library.write_bytes(DRIVER.read_bytes())
        program = "import os; print(os.environ['CUDA_INDEX_LINT_CUPTI'])"
        self.write("script", f"#!{sys.executable}\n{program}\n").chmod(0o700)
        variables = {
            "LD_LIBRARY_PATH": str(DRIVER.parent),
            "PYTHONPATH": str(self.outside / "site"),
        }
        for number, command in enumerate([[sys.executable, "-c", program], ["./script"]]):
            result = self.execute(TOOL, "--record", f"run{number}", "--", *command, **variables)
            self.assertEqual(result.out, f"{library}\n")

    def test_a_profiler_within_the_program_is_reported(self):
        result = self.record("gather([1])", MOCK_PROFILER="1")
        self.assertIn("a process was not recorded: CUPTI refused", result.err)

    def refuses(self, cause, *arguments, **variables):
        result = self.execute(TOOL, *arguments, status=2, **variables)
        self.assertIn(cause, result.err)
        self.assertFalse((self.folder / "ran").exists())

    def test_nothing_runs_if_nothing_can_be_recorded(self):
        command = ("--record", "run", "--", "touch", "ran")
        self.refuses("a profiler is attached", *command, **MOCKED, CUDA_INJECTION64_PATH="other.so")
        self.refuses("CUPTI does not load", *command, **MOCKED | {"CUDA_INDEX_LINT_CUPTI": "no.so"})
        self.refuses("no program 'absent'", "--record", "run", "--", "absent", **MOCKED)
        self.refuses("needs a command", "--record", "run")
        self.refuses("give '--strict' to --replay", "--strict", *command)
        self.assertFalse((self.folder / "run").exists())
        self.write("run/notes.txt", "mine")
        self.refuses("'run' is not empty", *command, **MOCKED)

    def test_a_missing_driver_is_named(self):
        probe = "import ctypes; ctypes.CDLL('libcuda.so.1')"
        if self.execute(sys.executable, "-c", probe, status=None).returncode == 0:
            self.skipTest("a driver is installed")
        self.refuses("no NVIDIA driver", "--record", "run", "--", "touch", "ran")
