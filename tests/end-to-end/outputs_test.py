"""Writing a report loses nothing, and works wherever the project lies."""

from tests.scratch import UNGUARDED, ScratchTest


class Outputs(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", '#include "sizes.def"\n' + UNGUARDED)
        self.write("sizes.def", "// None yet.\n")

    def test_no_input_is_overwritten(self):
        self.lint("--write-baseline=known.json", "a.cu")
        self.write("own.yaml", "version: 1\n")
        self.write(".cuda-index-lint.yaml", "version: 1\n")
        (self.folder / "report.txt").symlink_to("a.cu")
        for output, *options in [
            ["known.json", "--baseline=known.json"],
            ["./known.json", "--write-baseline=known.json"],
            ["own.yaml", "--config=own.yaml"],
            [".cuda-index-lint.yaml"],
            ["report.txt"],
            ["sizes.def"],
        ]:
            with self.subTest(output):
                before = self.read(output)
                self.lint("--output", output, *options, "a.cu", status=2)
                self.assertEqual(self.read(output), before)

    def test_a_percent_sign_in_a_folder_is_plain_text(self):
        odd = self.folder / "feature%2Fx"
        odd.mkdir()
        self.execute("git", "add", ".")
        self.execute("git", "commit", "--message=Start")
        self.lint(f"--write-baseline={odd}/known.json", f"--cache-dir={odd}/cache", "a.cu")
        self.lint(f"--output={odd}/report.txt", f"--emit-repro={odd}/repros", "a.cu", status=1)
        self.lint("--changed-since=HEAD", "a.cu", TMPDIR=str(odd))
        self.assertCountEqual(
            [path.name for path in odd.iterdir()], ["cache", "known.json", "report.txt", "repros"]
        )
        self.assertTrue(
            list(odd.glob("cache/results/llvmcache-*")) and list(odd.glob("repros/*.cu"))
        )

    def test_a_repro_that_would_not_link_is_refused(self):
        calling = UNGUARDED.replace("= 1;", "= one();")
        self.write("a.cu", "__device__ float one();\n" + calling)
        self.write("b.cu", "__device__ float one() { return 1; }\n")
        self.assertIn("device functions of", self.lint("--emit-repro=out", ".", status=1).err)
