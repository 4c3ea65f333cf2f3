import re
import unittest

from tests.picture.running import run_tool


def map_of(place: str, *settings: str) -> str:
    """With runs of blanks made one."""
    result = run_tool("--map", place, *(f"--set={each}" for each in settings))
    assert result.returncode == 0, result.stderr
    return re.sub(" +", " ", result.stdout)


class Map(unittest.TestCase):
    def assert_has(self, text: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, text)

    def test_shows_shape_formula_range_verdict_and_edges(self) -> None:
        self.assert_has(
            map_of("missing-guard.cu:11:8"),
            "launch 4 blocks of 256 threads = 1024 threads",
            "index blockIdx.x * blockDim.x + threadIdx.x",
            "covers 0 to 1023; 'out' holds 1000 elements of 4 bytes",
            "warp 0 touches 4 sectors",
            "verdict out of bounds at these sizes",
            "block 3, thread 231 -> 999\n block 3, thread 232 -> 1000 outside\n",
            "[missing-guard]",
        )

    def test_takes_sizes_on_any_line_of_the_launch(self) -> None:
        self.assert_has(
            map_of("sizes.cu:25", "width=1920", "height=1080", "pitch=2048", "side=16"),
            "120 x 68 blocks of 16 x 16 threads",
            "if blockIdx.x * blockDim.x + threadIdx.x < width",
            f"covers 0 to {1079 * 2048 + 1919}; the size of 'image' is unknown",
            "block (0, 0), thread (0, 1) -> 2048",
            "block (119, 67), thread (0, 8) -> none",
        )

    def test_tells_these_sizes_from_others_and_guesses_no_index(self) -> None:
        self.assert_has(
            map_of("sizes.cu:44", "count=2048"),
            "count = 2048 (set)",
            "in bounds at these sizes; out of bounds at other sizes",
            "index ?\n covers unknown elements",
        )
        self.assert_has(map_of("sizes.cu:44", "count=0"), "0 blocks of 256 threads, which cannot")

    def test_shows_each_way_to_a_launch(self) -> None:
        self.assert_has(
            map_of("sizes.cu:9"),
            "launch of fill<float> (way 1 of 2)\n from sizes.cu:42",
            "launch of fill<int> (way 2 of 2)\n from sizes.cu:43",
            "count = 512 (chosen)",
            "block 1, thread 63 -> 127 to 511",
        )

    def test_counts_a_loops_iterations(self) -> None:
        self.assert_has(
            map_of("speed.cu:114", "width=10", "height=5"),
            "index (blockIdx.x * blockDim.x + threadIdx.x) * width + iteration\n",
            "if blockIdx.x * blockDim.x + threadIdx.x < height\n and iteration < width\n",
            "block 0, thread 4 -> 40 to 49\n block 0, thread 5 -> none",
        )

    def test_says_that_a_size_is_inferred(self) -> None:
        self.assert_has(
            map_of("small-launches.cu:56", "count=300"),
            "covers 0 to 383; 'out' is inferred from the grid to hold 300 elements",
            "verdict past the inferred size",
        )

    def test_names_the_cause_of_each_error(self) -> None:
        for arguments, cause in {
            "sizes.cu": "--map takes FILE:LINE",
            "sizes.cu:2": "no launch was found on this line; try lines 9, 24, 44",
            "sizes.cu:29": "not analysed: the body of its kernel is not in the files given",
            "sizes.cu:44 --set count": "--set takes NAME=VALUE",
            "sizes.cu:44 --set size=1": "no size called 'size'; --set can give count",
            "sizes.cu:44 --set threads=1": "the source fixes 'threads' at 256",
            "sizes.cu:44 --set blocks=1": "is computed, as (count + threads - 1) / threads",
            "sizes.cu:44 --set count=9999999999": "so it cannot be 9999999999",
            "sizes.cu:44 --set count=2000000": "does not reach the launch unless count <= 1000000",
            "sizes.cu:24 --set width=9 --set pitch=8": "unless width <= pitch",
        }.items():
            with self.subTest(arguments):
                result = run_tool("--map", *arguments.split())
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(cause, result.stderr)
