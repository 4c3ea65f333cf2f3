"""--record, against the mock driver."""

import stat
import sys

from recording import GATHER, MOCKED, RecordingTest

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
        self.assertIsNone(run["verification"].get("observed"))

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

    def test_a_kill_leaves_the_launches_readable(self):
        self.record("gather([10]); os.kill(os.getpid(), signal.SIGKILL)", status=137)
        with (self.folder / "run/launches.jsonl").open("a") as journal:
            journal.write('{"launch": "torn')
        self.write("a.cu", GATHER)
        self.assertEqual(len(self.replay()["findings"]), 1)

    def test_the_pool_of_pytorch_is_off_unless_it_is_wanted(self):
        program = "print(os.environ.get('PYTORCH_NO_CUDA_MEMORY_CACHING'))"
        self.assertEqual(self.record(program).out, "1\n")
        self.execute("rm", "-r", "run")
        self.assertEqual(self.record(program, "--keep-torch-pool").out, "None\n")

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
