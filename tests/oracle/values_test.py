"""A run leaves in memory what the compiled program leaves.

Each program ends by writing at an index that is a checksum of its memory, far past a buffer of one
byte, so the finding tells the checksum.
"""

import random
import re
import subprocess
from pathlib import Path

from tests.scratch import ScratchTest

PROGRAMS = 60
INTEGERS = ("bool", "char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long")
REALS = ("float", "double")
OPENING = """
struct Pair { short low; long high; };
struct Undo {
  int &target;
  __host__ __device__ ~Undo() { target += 3; }
};
__host__ __device__ static int descend(int depth, int sum) {
  return depth <= 0 ? sum : descend(depth - 1, sum * 3 + depth);
}
"""
PROGRAM = """
__host__ __device__ static void {name}(unsigned *cells, int seed) {{
  {variables}
  Pair pairs[3] = {{}};
  int undone = 0;
  {statements}
end:
  cells[0] += {sum} + pairs[0].low + pairs[1].high + pairs[2].low + undone;
}}
"""
CLOSING = """
__global__ void compute(unsigned *cells) { onDevice(cells + 8 * threadIdx.x, cells[8 * threadIdx.x]); }
__global__ void tell(char *probe, const unsigned *cells) {
  unsigned sum = 0;
  for (int at = 0; at < 32; ++at) sum = sum * 31 + cells[at];
  TELL(probe, sum % 1000003);
}
int main(int, char **) {
  unsigned host[32] = {}, *cells;
  for (int part = 0; part < 4; ++part) onHost(host + 8 * part, 77 * part - 90);
  char *probe;
  cudaMalloc(&cells, sizeof host);
  cudaMalloc(&probe, 1);
  cudaMemcpy(cells, host, sizeof host, cudaMemcpyHostToDevice);
  LAUNCH(compute, 1, 4, cells);
  LAUNCH(tell, 1, 1, probe, cells);
  return 0;
}
"""
FOR_LINTER = """#ifndef TELL
#define TELL(probe, at) probe[at] = 0
#define LAUNCH(kernel, blocks, threads, ...) kernel<<<blocks, threads>>>(__VA_ARGS__)
#endif
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = [self.pick(*INTEGERS) for _ in range(6)]

    def pick(self, *choices):
        return self.random.choice(choices)

    def variable(self):
        return f"v{self.random.randrange(len(self.types))}"

    def value(self, depth=3):
        if depth == 0:
            number = self.pick(1, 2, 7, -5, 300, -70000, "4000000000u", "(1L << 40)")
            return self.pick(
                self.variable(), self.variable(), f"cells[{self.variable()} & 7]", f"({number})"
            )
        a, b = self.value(depth - 1), self.value(depth - 1)
        real = self.pick(*REALS)
        return self.pick(
            f"({a} {self.pick('+', '-', '*', '&', '|', '^')} {b})",
            f"({a} {self.pick('+', '-', '*')} {b})",
            f"({a} {self.pick('<', '<=', '==', '!=', '>', '&&', '||')} {b})",
            f"({a} {self.pick('/', '%')} (({b} & 15) + 2))",
            f"({a} {self.pick('<<', '>>')} {self.pick(3, f'({b} & 15)')})",
            f"({self.pick('-', '~', '!')} {a})",
            f"(({self.pick(*INTEGERS)}){a})",
            f"({a} ? {b} : {self.value(0)})",
            f"(int)(({real})({a} & 4095) {self.pick('+', '-', '*', '/')} (({b} & 63) + ({real})0.3))",
            f"descend({a} & 3, (int){b})",
        )

    def statement(self, depth=2, in_loop=False):
        def body(in_loop=in_loop):
            return "{" + " ".join(self.statement(depth - 1, in_loop) for _ in range(2)) + "}"

        plain = [
            f"{self.variable()} = {self.value()};",
            f"{self.variable()} {self.pick('+=', '^=', '*=')} {self.value(2)};",
            f"cells[{self.value(1)} & 7] = {self.value()};",
            f"((unsigned char *)cells)[{self.value(1)} & 31] = {self.value(1)};",
            f"pairs[{self.value(1)} & 1] = Pair{{(short){self.value(1)}, (long){self.value(1)}}};",
            "pairs[2] = pairs[undone & 1];",
            f"if (({self.value(1)} & 31) == 5) goto end;",
        ]
        if in_loop:
            plain.append(f"if ({self.value(1)} & 1) {self.pick('break', 'continue')};")
        if depth == 0 or self.random.random() < 0.4:
            return self.pick(*plain)
        return self.pick(
            lambda: f"if ({self.value(2)}) {body()} else {body()}",
            lambda: f"for (int round = 0; round < ({self.value(1)} & 3) + 1; ++round) {body(True)}",
            lambda: f"{{ int left = 3; do {body(True)} while (--left > 0); }}",
            lambda: f"switch ({self.value(1)} & 3) {{ case 0: {body()} break; case 1: {body()}"
            f" default: {body()} }}",
            lambda: f"{{ Undo undo{{undone}}; {body()} undone *= 2; }}",
        )()

    def function(self, name):
        return PROGRAM.format(
            name=name,
            variables=" ".join(
                f"{each} v{at} = seed * {at + 2};" for at, each in enumerate(self.types)
            ),
            statements="\n  ".join(self.statement() for _ in range(6)),
            sum=" + ".join(f"v{at}" for at in range(len(self.types))),
        )

    def program(self):
        return FOR_LINTER + OPENING + self.function("onHost") + self.function("onDevice") + CLOSING


class Values(ScratchTest):
    def test_memory_after_a_run_is_that_of_the_compiled_program(self):
        for seed in range(PROGRAMS):
            self.write(f"{seed}.cu", Generator(seed).program())
        native = self.write(
            "all.cpp",
            f'#include "{Path(__file__).resolve().with_name("shim.cuh")}"\n'
            '#define TELL(probe, at) std::printf("%u\\n", at)\n'
            + "".join(
                f'namespace p{seed} {{\n#include "{seed}.cu"\n}}\n' for seed in range(PROGRAMS)
            )
            + "int main(int argc, char **argv) {\n"
            + "".join(
                f"shim::run({seed}, p{seed}::main, argc, argv);\n" for seed in range(PROGRAMS)
            )
            + "}\n",
        )
        program = native.with_suffix("")
        flags = ["-std=c++17", "-w", "-fwrapv", "-fsanitize=address", "-fno-strict-aliasing"]
        subprocess.run(["g++", *flags, native, "-o", program], check=True)
        printed = subprocess.check_output(program, env={"ASAN_OPTIONS": "detect_leaks=0"})
        files = [f"{seed}.cu" for seed in range(PROGRAMS)]
        found = re.findall(r"(\d+)\.cu:.* writes probe\[(\d+)\]", self.lint(*files, status=1).out)
        self.assertEqual(
            {int(seed): int(at) for seed, at in found}, dict(enumerate(map(int, printed.split())))
        )
