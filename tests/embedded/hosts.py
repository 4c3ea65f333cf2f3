"""Python files with CUDA in them, whose faulty lines are marked `// here`."""

import json
import textwrap

from tests.scratch import UNGUARDED, ScratchTest

FAULTY = UNGUARDED.replace("= 1;", "= 1; // here")
IMPORT = "from torch.utils.cpp_extension import load_inline\n"
HOST = f'{IMPORT}source = """\n{FAULTY}"""\nload_inline("fill", "", source)\n'
# Faulty if SIZE is under 2.
KERNEL = "__global__ void k(int *x) { __shared__ int s[SIZE]; s[threadIdx.x] = *x; }"


class HostTest(ScratchTest):
    def report(self, *arguments, status=None, **options):
        return json.loads(self.lint("--format=json", *arguments, status=status, **options).out)

    def check(self, program, name="a.py"):
        """Expects findings on the marked lines alone, and all of the CUDA analysed."""
        program = textwrap.dedent(program)
        self.write(name, program)
        marked = [at for at, line in enumerate(program.split("\n"), 1) if "// here" in line]
        report = self.report(name, status=int(bool(marked)))
        self.assertEqual([(f["file"], f["line"]) for f in report["findings"]], [(name, at) for at in marked])
        self.assertEqual(report["summary"]["files_incomplete"], 0)
        return report
