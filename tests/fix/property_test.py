"""Fixed random kernels still make every valid write, at the source's sizes and at others."""

import random
import subprocess

from tests.scratch import ScratchTest

COUNT = 60
SIZES = [(1000, 1000), (1000, 77), (37, 500), (300, 299)]

# Runs each thread in turn, and prints what the valid writes leave in each buffer.
HARNESS = """\
#include <cstdio>
#include <cstdlib>
#include <map>
#define __global__
struct { unsigned x; } threadIdx, blockIdx, blockDim{256};
struct Buffer {
  long size;
  std::map<long, int> *cells = new std::map<long, int>;
  int &operator[](long at) {
    static int spilled;
    return at >= 0 && at < size ? (*cells)[at] : spilled;
  }
  void show(const char *name) {
    unsigned long hash = 0;
    for (auto [at, value] : *cells) hash = hash * 1000003 + at * 31 + value;
    std::printf("%s %zu %lu\\n", name, cells->size(), hash);
  }
};
"""


def program(dice):
    """A kernel's statements, its two buffers' sizes and its grid."""
    statements = [
        dice.choice(["a[i] = i + 1;", "a[i] = m;", "a[i] += 2;"]),
        dice.choice(["", "b[i] = i;", "b[i + 1] = 3;", "if (i == n) b[0] = 7;", "b[i / 2] = 5;"]),
    ]
    dice.shuffle(statements)
    body = "\n  ".join(statements)
    shape = dice.choice(["{}", "{}", "if (i <= n) {{\n  {}\n  }}", "if (i > n) return;\n  {}"])
    return {
        "parameters": dice.choice(["int n, int m", "int m, int n"]),
        "body": "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " + shape.format(body),
        "b": dice.choice(["n", "n + 1", "n + 256", "2 * n"]),
        "grid": dice.choice(["(n + 255) / 256", "(n + 256) / 256"]),
    }


def source(case):
    return f"""\
__global__ void kernel(int *a, int *b, {case["parameters"]}) {{
{case["body"]}
}}
int main() {{
  int n = 1000, m = 1000, *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, ({case["b"]}) * sizeof(int));
  cudaMemset(a, 0, n * sizeof(int));
  kernel<<<{case["grid"]}, 256>>>(a, b, {case["parameters"].replace("int ", "")});
}}
"""


class Property(ScratchTest):
    def results(self, cases):
        text, calls = HARNESS, ""
        for name, case in cases.items():
            kernel = self.read(f"{name}.cu").split("int main")[0]
            text += kernel.replace("kernel", name).replace("int *", "Buffer ")
            calls += f"""{{
  Buffer a{{n}}, b{{{case["b"]}}};
  for (blockIdx.x = 0; blockIdx.x < {case["grid"]}; ++blockIdx.x)
    for (threadIdx.x = 0; threadIdx.x < 256; ++threadIdx.x)
      {name}(a, b, {case["parameters"].replace("int ", "")});
  a.show("{name} a"), b.show("{name} b");
}}"""
        text += f"int main(int, char **v) {{ int n = atoi(v[1]), m = atoi(v[2]); {calls} }}"
        harness = self.outside / "harness"
        subprocess.run(["g++", "-xc++", "-", "-o", harness], input=text.encode(), check=True)
        return [self.execute(harness, str(n), str(m)).out.splitlines() for n, m in SIZES]

    def test_fixes_keep_all_valid_writes(self):
        dice = random.Random(7)
        cases = {f"case{number}": program(dice) for number in range(COUNT)}
        for name, case in cases.items():
            self.write(f"{name}.cu", source(case))
        before = self.results(cases)

        self.lint("--fix", ".", status=None)

        fixed = [name for name, case in cases.items() if self.read(f"{name}.cu") != source(case)]
        self.assertGreaterEqual(len(fixed), COUNT // 4)
        self.assertEqual(self.results(cases), before)
