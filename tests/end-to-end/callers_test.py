"""A launch is judged with all of its callers, or says that it was not."""

import json

from tests.scratch import ScratchTest

LAUNCHER = """\
__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
void launch(int *cells, int count) { fill<<<1, count>>>(cells); }
"""


class CallersTest(ScratchTest):
    def write_caller(self, name, count):
        body = f"int *cells; cudaMalloc(&cells, 32 * sizeof(int)); launch(cells, {count});"
        self.write(f"{name}.cu", f"void launch(int *, int);\nvoid {name}() {{ {body} }}\n")

    def report(self, *paths):
        return json.loads(self.lint("--format=json", *paths, status=None).out)

    def test_a_caller_named_alone_gets_what_it_brings_about(self):
        self.write("launcher.cu", LAUNCHER)
        self.write_caller("careful", 32)
        self.write_caller("careless", 33)
        self.assertEqual([each["rule"] for each in self.findings("careless.cu")], ["missing-guard"])
        self.assertEqual(self.findings("careful.cu"), [])

    def test_callers_past_the_limit_leave_nothing_proved(self):
        self.write("launcher.cu", LAUNCHER)
        for number in range(17):
            self.write_caller(f"caller{number}", 32)
        report = self.report("launcher.cu")
        self.assertEqual(report["summary"]["proved"], 0)
        self.assertEqual(report["skipped_launches"], [])

    def test_includers_past_the_limit_are_mentioned(self):
        self.write("launcher.cuh", LAUNCHER)
        for number in range(9):
            self.write(f"user{number}.cu", '#include "launcher.cuh"\n')
        self.assertIn("only 8 of the files", self.lint("--strict", "launcher.cuh", status=2).err)
        self.assertEqual(self.report(".")["problems"], [])

    def test_each_kernel_behind_a_shared_launch_is_counted(self):
        launch = "int main() { int *cells; cudaMalloc(&cells, 4); step<<<1, 1>>>(cells); }"
        self.write("driver.h", f"__global__ void step(int *);\n{launch}\n")
        for name in ("first.cu", "second.cu"):
            self.write(name, '#include "driver.h"\n__global__ void step(int *a) { a[0] = 1; }\n')
        self.assertEqual(self.report(".")["summary"]["proved"], 2)

    def test_a_finding_gives_its_doubts(self):
        body = "int *cells; cudaMalloc(&cells, 128); launch(cells, atoi(argv[1]) % 64);"
        self.write("tool.cu", LAUNCHER + f"int main(int, char **argv) {{ {body} }}\n")
        self.assertEqual(
            [doubt["name"] for doubt in self.findings(".")[0]["doubts"]], ["chosen-input"]
        )
        self.assertRegex(self.lint(".", status=1).out, r"\nassumes: .* \(chosen-input\)\n")
