"""Random programs with a slip in them, among code that a careless fix would spoil."""

import random

INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"


class Program:
    """`files` maps names to texts. Only the first is named to the linter."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.name = f"p{seed}"
        self.buffers = 0
        self.helpers = []
        # If set, the text with 64-bit indices, which a fixed program must agree with.
        self.intended = None
        kernel, launches = self.pick(self.line, self.line, self.line, self.plane, self.rows)()
        self.files = self.spread(kernel, launches)

    def pick(self, *choices):
        return self.dice.choice(choices)

    def buffer(self, lines, count):
        self.buffers += 1
        name = f"b{self.buffers}"
        source = self.pick(*["exact"] * 12, "longer", "padded", "pool", "arena")
        if source == "pool":
            lines.append(f"float *{name} = takeFromPool({count});")
            return name
        size = {"longer": f"{count} + 1", "padded": f"{count} + 256", "arena": f"3 * ({count})"}
        lines.append(
            f"float *{name}; cudaMalloc(&{name}, ({size.get(source, count)}) * sizeof(float));"
        )
        return f"{name} + ({count})" if source == "arena" else name

    def body(self):
        work = [self.pick("a[i] = x[i] + 1;", "a[i] = i;", "a[i] += m;", "a[i] = x[i] * x[0];")]
        work.append(
            self.pick(
                *[""] * 6,
                "b[i] = i;",
                "b[i + 1] = 3;",
                "if (i == n) b[0] = 7;",
                "b[i] = i < n ? x[i] : 0;",
                "b[i] = gridDim.x;",
            )
        )
        self.dice.shuffle(work)
        return "\n  ".join(filter(None, work))

    def line(self):
        slip = self.pick("guard", "test", "test", "grid", "swap")
        shape = "if (i < n) {{\n  {}\n  }}"
        if slip == "guard" or self.dice.random() < 0.1:
            shape = "{}"
        elif slip == "test":
            shape = self.pick(
                "if (i <= n) {{\n  {}\n  }}",
                "if (i > n) return;\n  {}",
                "if (fits(i, n)) {{\n  {}\n  }}",
                "float v = 0;\n  if (i <= n) {{\n  v = 1;\n  {}\n  }}\n  if (i <= n + 0) c[i] = v;",
                "for (; i <= n; i += gridDim.x * blockDim.x) {{\n  {}\n  }}",
            )
        if "fits" in shape:
            self.helpers.append(
                "__host__ __device__ inline bool fits(int i, int n) { return i <= n; }"
            )
        kernel = (
            "__global__ void kernel(float *a, float *b, float *c, float *x, int n, int m) {\n"
            f"  {INDEX}\n  {shape.format(self.body())}\n}}"
        )
        grid = self.pick("(n + 255) / 256", "(n + 256) / 256")
        if slip == "grid":
            grid = self.pick("n / 256", "n / 256", "blocksFor(n)")
        if "blocksFor" in grid:
            self.helpers.append("inline int blocksFor(int n) { return n / 256; }")
        count = self.pick(1, 1, 2, 3)
        return kernel, [self.launch_line(slip, grid, number) for number in range(count)]

    def launch_line(self, slip, grid, number):
        lines = [f"int blocks = {grid};"]
        buffers = [self.buffer(lines, count) for count in ("n", "n", "n + 300", "n")]
        last = "n" if number == 0 else self.pick("n", "n - 1", "n - 1", "m")
        shape = "256, blocks" if slip == "swap" and number == 0 else "blocks, 256"
        mark = " // misshapen" if slip in ("grid", "swap") else ""
        lines.append(f"kernel<<<{shape}>>>({', '.join(buffers)}, {last}, m);{mark}")
        uses = ["blocks", *(f"{name}(n, n)" for name in ["fits"] if name in str(self.helpers))]
        uses += ["blocksFor(m)"] if "blocksFor" in grid else []
        if self.dice.random() < 0.25:
            lines.append(f'printf("%d", {self.pick(*uses)});')
        return lines

    def plane(self):
        test = self.pick("", "if (x <= w && y <= h) ", "if (x < w) ", "if (x < w && y <= h) ")
        stride = self.pick("w", "w", "pitch")
        kernel = (
            "__global__ void kernel(float *a, int w, int h, int pitch) {\n"
            "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
            f"  {test}a[y * {stride} + x] {self.pick('=', '=', '+=')} x + 2 * y;\n}}"
        )
        launches = []
        for _ in range(self.pick(1, 1, 2)):
            lines = [f"int w = {self.pick(20, 32, 37)}, h = {self.pick(5, 16, 21)}, pitch = 48;"]
            plane = self.buffer(lines, f"{stride} * h")
            grid = "dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)"
            launches.append([*lines, f"kernel<<<{grid}>>>({plane}, w, h, pitch);"])
        return kernel, launches

    def rows(self):
        start = self.pick(
            "INT row = blockIdx.x;\n  INT at = row * w;", "UNSIGNED at = (UNSIGNED)blockIdx.x * w;"
        )
        work = self.pick(
            "a[at + threadIdx.x] = 1;",
            "a[at] = 1;",
            "INT end = at + 3;\n  for (INT j = at; j < end; ++j) a[j] = 1;",
            "INT next = at + 1;\n  a[at] = 1;\n  a[next] = 2;",
            "for (int j = 0; j < 3; ++j) a[at + j] = j;",
            "a[at] = (unsigned)at * 2654435761u >> 24;",
            "unsigned back = -1;\n  if (blockIdx.x > 0 && w < 5000) a[(unsigned)at + back] = 2;\n  a[at] = 1;",
        )
        kernel = f"__global__ void kernel(float *a, int w) {{\n  {start}\n  {work}\n}}"
        launches = []
        for width in self.pick([9000000], [9000000], [9000000, 1000], [1000, 9000000]):
            lines = [f"int w = {width};"]
            rows = self.buffer(lines, "(size_t)500 * w")
            launches.append([*lines, f"kernel<<<500, 1>>>({rows}, w);"])
        self.intended = True
        return kernel, launches

    def spread(self, kernel, launches):
        """Over one file, or over a header and the sources that include it."""
        sizes = self.pick(
            "int n = 1000, m = 1000;",
            "int n = 1000, m = 77;",
            "int n = 300000, m = 1000;"
            if "256, blocks" in str(launches)
            else "int n = 300, m = 299;",
            "int n = atoi(argv[1]), m = atoi(argv[2]);",
        )
        blocks = [
            "  {\n" + "".join(f"    {line}\n" for line in lines) + "  }\n" for lines in launches
        ]
        shared = "\n".join(
            ["float *takeFromPool(long count);", *self.helpers, f"static {kernel}\n"]
        )

        def host(name, body):
            return (
                f"int {name}(int argc, char **argv) {{\n  {sizes}\n{''.join(body)}  return 0;\n}}\n"
            )

        files = {"main.cu": shared + host("main", blocks)}
        if self.dice.random() < 0.4:
            include = '#include "kernel.cuh"\n'
            files = {
                "main.cu": include + host("main", blocks[:1]),
                "kernel.cuh": shared,
                "other.cu": include + host("other", blocks[1:]),
            }
        if self.intended:
            self.intended = {name: widths(text, "long", "size_t") for name, text in files.items()}
        return {name: widths(text, "int", "unsigned") for name, text in files.items()}


def widths(text, signed, unsigned):
    text = text.replace("(UNSIGNED)", "(size_t)" if unsigned == "size_t" else "")
    return text.replace("UNSIGNED", unsigned).replace("INT", signed)
