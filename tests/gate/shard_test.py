"""The shards' findings add up to those of one run."""

from scratch import BAD, EXACT, GOOD, Scratch, host, kernel, launch

DECLARATION = "__global__ void {}(float *a, float *b, int n);\n"


class Shards(Scratch):
    def setUp(self):
        super().setUp()
        files = {
            "plain.cu": BAD,
            "good.cu": GOOD,
            "k.cuh": kernel(name="shared"),
            "middle.h": '#include "k.cuh"\n',
            "k1.cu": '#include "k.cuh"\n' + host(launch(name="shared")),
            "k2.cu": '#include "middle.h"\n' + host(launch("5, 256", "shared")),
            "k3.cu": '#include "k.cuh"\n' + host(launch(EXACT, "shared")),
            "alone.cuh": kernel(name="alone") + host(launch(name="alone"), name="run"),
            "far.cu": kernel(name="far") + host(launch(name="far"), name="near"),
            "far1.cu": DECLARATION.format("far") + host(launch("6, 256", "far")),
        }
        for name, text in files.items():
            self.write(name, text)

    def add_up(self, count, *arguments):
        """Checks the sum, notes and fingerprints included, and returns the findings' places."""
        whole = self.report(*arguments, ".")
        parts = [self.report(f"--shard={i + 1}/{count}", *arguments, ".") for i in range(count)]
        self.assertCountEqual(sum((part["findings"] for part in parts), []), whole["findings"])
        files = [part["summary"]["files"] for part in parts]
        self.assertEqual(sum(files), whole["summary"]["files"])
        self.assertLess(max(files), whole["summary"]["files"])
        return [f"{finding['file']}:{finding['line']}" for finding in whole["findings"]]

    def test_shared_kernels_are_reported_once_and_whole(self):
        for count in (2, 3, 10):
            with self.subTest(count):
                places = self.add_up(count)
                self.assertEqual(places, ["alone.cuh:3", "far.cu:3", "k.cuh:3", "plain.cu:3"])

    def test_with_a_baseline_and_with_a_change(self):
        self.lint("--write-baseline=known.json", ".", status=0)
        self.commit()
        self.write("k3.cu", '#include "k.cuh"\n' + host(launch(name="shared")))
        self.write("plain.cu", "// Copied, not moved.\n" + BAD)
        self.write("copy.cu", BAD)
        for option in ("--baseline=known.json", "--changed-since=HEAD"):
            self.assertEqual(self.add_up(4, option), ["copy.cu:3", "k.cuh:3"])

    def test_a_suppression_that_another_shard_needs_is_not_unused(self):
        body = "a[i] = 1; // NOLINT(missing-guard, shared-race)"
        self.write("far.cu", kernel(body, name="far") + host(launch(EXACT, "far"), name="near"))
        self.assertEqual(self.add_up(3, "--report-unused-nolint").count("far.cu:3"), 1)

    def test_a_wrong_shard_is_refused(self):
        for shard in ("0/2", "3/2", "1/0", "2", "a/b", "1/2/3"):
            self.refuses("takes I/N with I from 1 to N", "--shard", shard, ".")
