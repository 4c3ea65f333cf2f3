"""Every fix made on the labelled programs lints clean and builds."""

import shutil

from tests.scratch import ROOT, ScratchTest

PROGRAMS = ROOT / "tests/analysis/data/programs"


class Programs(ScratchTest):
    def test_fixed_programs_lint_clean_and_build(self):
        # The other programs have no finding, as the analysis's own tests show.
        originals = {path.name: path.read_bytes() for path in PROGRAMS.rglob("*.bad.cu")}
        for name, content in originals.items():
            self.write(name, content)

        left = {finding["file"] for finding in self.findings("--fix", *originals)}

        fixed = {name for name in originals if self.read(name).encode() != originals[name]}
        self.assertEqual(left, originals.keys() - fixed)
        self.assertGreaterEqual(len(fixed), 15)
        if not shutil.which("nvcc"):
            self.skipTest("there is no nvcc to build the fixed programs with")
        self.execute("nvcc", "-std=c++17", "-arch=sm_90", "-c", *sorted(fixed))
