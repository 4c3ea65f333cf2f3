"""Makes whole CUDA programs from a seed. Each access that is judged has a line of its own."""

import random

PRELUDE = """\
#ifndef AT
#include <memory>
#define AT(base, index) (base)[index]
#define SET_AT(base, index) (base)[index]
#define SHARED(name, count) __shared__ int name[count]
#define LAUNCH(kernel, blocks, threads, ...) kernel<<<blocks, threads>>>(__VA_ARGS__)
#endif
struct View { int *data; int count; int shift; };
struct Restore { int &where; int old; Restore(int &w) : where(w), old(w) {} ~Restore() { where = old; } };
struct Inherited : Restore { using Restore::Restore; };
struct Tagged { char tag = 1; };
struct Sized : Tagged, View { unsigned flag : 3, rest : 9; Sized(View v) : View(v), flag(1), rest(2) {} };
struct Release { void operator()(int *buffer) const { cudaFree(buffer); } };
static int *make(int count) { int *buffer; cudaMalloc(&buffer, count * sizeof(int)); return buffer; }
struct Sizer { virtual int size(int) { return 4; } };
static void grow(int *size, int by) { *size += by; }
static void refuse(int size, int most) { if (size > most) throw size; }
__constant__ int limit;
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.size = self.pick(8, 12, 16, 20, 33)
        self.kernels: list[str] = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def small(self) -> int:
        return self.pick(1, 1, 2, 3, 5)

    def bound(self) -> str:
        return self.pick("n", "n", "n", "v.count", "p->count", "p->count", "limit", self.size)

    def index(self, i: str) -> str:
        k = self.small()
        unusual = self.pick(
            f"{i} + {k}", f"{i} - {k}", f"{i} / {k}", f"{i} * {k}", f"{i} % {self.size}",
            f"{self.bound()} - 1 - {i}", f"{i} + v.shift", f"{i} + p->shift", f"{i} & 7",
            f"(int)({i} * scale)", f"(unsigned char)({i} - {k})", f"{i} < {k} ? 0 : {i} - {k}",
        )  # fmt: skip
        return self.pick(i, i, unusual)

    def access(self, i: str) -> str:
        base = self.pick("a", "a", "a", "v.data", "p->data")
        return self.touch(f"AT({base}, {self.index(i)})", i)

    def touch(self, target: str, value: str) -> str:
        forms = f"SET_{target} = {value};", f"sum += {target};", f"SET_{target} += 1;"
        return f"\n{self.pick(*forms)}\n"

    def tile_statement(self) -> str:
        """Barriers stand only where all threads pass, as the shim needs."""
        k, room = self.small(), "room"
        index = self.pick(
            "t", "t", "t", "threadIdx.x", "threadIdx.x * blockDim.y + threadIdx.y", f"{room} - 1 - t",
            f"t + {k}", f"(t + {k}) % {room}", "t / 2", "t ^ 1", "0",
        )  # fmt: skip
        cell = self.pick("i", "i", "i * blockDim.y + threadIdx.y", "threadIdx.y * n + i")
        guard = self.pick(
            "",
            "",
            f"if (t < {room})",
            f"if (t + {k} < {room})",
            "if (t == 0)",
            "if (threadIdx.y == 0)",
        )
        access = f"{guard} {self.touch(f'AT(tile, {index})', 't')}"
        return self.pick(
            access, access, access, "__syncthreads();", "__syncthreads();",
            f"for (int r = 0; r < {k}; ++r) {{ {access} {self.pick('', '__syncthreads();')} }}",
            f"if (i < n) {self.touch(f'AT(a, {cell})', 't')}",
        )  # fmt: skip

    def kernel_body(self) -> str:
        if self.random.random() < 0.7:
            return self.device_statement("i", self.pick(1, 2, 2, 3))
        return (
            f"constexpr int room = {self.pick(8, 16, 32)}; SHARED(tile, room);\n"
            "int t = threadIdx.y * blockDim.x + threadIdx.x;\n"
            + "\n".join(self.tile_statement() for _ in range(self.pick(2, 3, 5)))
        )

    def device_statement(self, i: str, depth: int) -> str:
        if depth == 0:
            return self.access(i)
        j, k, n = f"j{depth}", self.small(), self.bound()

        def body(name: str = i) -> str:
            return "{" + self.device_statement(name, self.random.randrange(depth)) + "}"

        return self.pick(
            lambda: f"if ({i} {self.pick('<', '<', '<', '<=')} {n}) {body()}",
            lambda: f"if ({i} >= {n}) return; {body()}",
            lambda: f"if ({i} >= {k} && {i} + {k} < {n}) {body()}",
            lambda: f"for (int {j} = {i}; {j} < {n}; {j} += gridDim.x * blockDim.x) {body(j)}",
            lambda: f"for (int {j} = {n} - 1; {j} >= 0; {j} -= {k}) {body(j)}",
            lambda: f"for (int {j} = 0; {j} < 40; ++{j}) {{ if ({j} == {n}) break; {body(j)} }}",
            lambda: f"for (int {j} = 0; {j} < {n}; ++{j}) {{ if ({j} % 3) continue; {body(j)} }}",
            lambda: f"for (int {j} = 1; {j} < {n}; {j} *= 2) {body(j)}",
            lambda: f"for (unsigned {j} = {i}; {j} < {self.size}; {j} -= {k}) {body(f'(int){j}')}",
            lambda: f"{{ int {j} = {i}; do {body(j)} while (({j} += {k}) < {n}); }}",
            lambda: f"{{ int {j} = 0; while ({j} < {n} && {j} * {j} < {i}) ++{j}; {body(j)} }}",
            lambda: f"{{ int {j} = 0, *q = &{j}; *q = {i} < {n} ? {i} : {k}; {body(j)} }}",
            lambda: f"{{ int {j} = atomicAdd(&p->shift, 1); if ({j} < {n}) {body(j)} }}",
            lambda: f"{{ int {j} = 0; if ({i} >= 0 && {i} < n)\n{j} = AT(a, {i});\n{body(j)} }}",
            lambda: f"switch ({i} % 3) {{ case 0: break; case 1: {body()} default: {body()} }}",
            lambda: f"if (i == 0) p->count = {self.size + k}; {body()}",
            lambda: f"{body()} {body()}",
        )()

    def launch(self) -> str:
        if not self.kernels or self.random.random() < 0.5:
            self.kernels.append(
                f"__global__ void k{len(self.kernels)}(int *a, int n, View v, View *p, float scale) {{\n"
                "int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;\n"
                f"{self.kernel_body()}\n}}\n"
            )
        threads = self.pick(4, 8, 16)
        blocks = self.pick(f"(n + {threads - 1}) / {threads}", f"n / {threads}", 1, 2)
        kernel = self.random.randrange(len(self.kernels))
        block = self.pick(threads, threads, f"dim3({threads}, 2)")
        return f"\nLAUNCH(k{kernel}, {blocks}, {block}, a, n, v, p, scale);\n"

    def host_statement(self, depth: int) -> str:
        k, size = self.small(), self.pick("n", "n", "v.count", "shared")

        def body() -> str:
            return "{" + self.host_statement(depth - 1) + self.pick("", self.launch()) + "}"

        plain = [
            f"{size} {self.pick('+', '-')}= {k};",
            f"grow(&{size}, {self.pick(k, -k)});",
            f"kept = &{size};",
            f"*kept {self.pick('+', '-')}= {k};",
            "n = shared;",
            "n = sizer->size(n);",
            "sizer = &bigger;",
            f"[&] {{ {size} += {k}; }}();",
            f"scale = {self.pick('0.5f', '1.5f', '1.0f / 3')};",
            f"v.shift = {self.pick(k, -k)};",
            "cudaMemcpy(p, &v, sizeof v, cudaMemcpyHostToDevice);",
            "cudaMemcpy(&v, p, sizeof v, cudaMemcpyDeviceToHost); n = v.count;",
            "cudaMemset(&p->count, 0, sizeof(int));",
            f"cudaMemcpyToSymbol(limit, &{size}, sizeof(int));",
            f"cudaMalloc(&a, {size} * sizeof(int));",
            "cudaFree(a); cudaMalloc(&a, n * sizeof(int));",
            "v.data = a;",
            f"{{ Sized whole(v); whole.flag = {k}; whole.count += {k}; v = whole; }}",
            f"sole.reset(make({size})); a = sole.get();",
            "sole.reset();",
            f"joint = std::shared_ptr<int>(make({size}), Release()); a = joint.get();",
            "other = joint;",
            f"{self.pick('joint', 'other')} = nullptr;",
            "other = std::move(sole);",
            f"if (n > {self.size}) return 1;",
            f"if (n < {k}) return 1;",
        ]
        nested = [
            lambda: f"for (int r = 0; r < {k}; ++r) {body()}",
            lambda: f"if (n {self.pick('<', '>', '==')} {self.size}) {body()} else {body()}",
            lambda: f"{{ Restore guard({size}); {size} -= {k}; {body()} }}",
            lambda: f"{{ Inherited guard({size}); {size} += {k}; {body()} }}",
            lambda: f"{{ std::unique_ptr<int, Release> own(a = make(n)); {body()} }}",
            lambda: f"try {{ {body()} refuse(n, {self.size}); }} catch (int) {body()}",
        ]
        if depth > 0 and self.random.random() < 0.3:
            return self.pick(*nested)()
        return self.pick(*plain)

    def program(self) -> str:
        steps = [
            "\n".join(self.host_statement(2) for _ in range(self.random.randrange(3)))
            + self.launch()
            for _ in range(self.pick(1, 2, 3))
        ]
        size = self.pick(self.size, self.size, f"argc > 1 ? atoi(argv[1]) : {self.size}")
        early = self.pick("", "", f"static int early = shared += {self.small()};\n")
        return (
            f"{PRELUDE}static int shared = {self.size};\n{early}"
            f"struct Bigger : Sizer {{ int size(int n) override {{ ++shared; return n + {self.small()}; }} }};\n"
            f"{''.join(self.kernels)}int main(int argc, char **argv) {{\n"
            f"int n = {size}, spare = 0, *kept = &spare, *a;\n"
            "float scale = 1; Sizer plain, *sizer = &plain; Bigger bigger;\n"
            "std::unique_ptr<int, Release> sole; std::shared_ptr<int> joint, other;\n"
            f"cudaMalloc(&a, {self.pick('n', 'n', self.size)} * sizeof(int));\n"
            "View v = {a, n, 0}, *p;\ncudaMalloc(&p, sizeof v);\n"
            "cudaMemcpy(p, &v, sizeof v, cudaMemcpyHostToDevice);\n"
            f"cudaMemcpyToSymbol(limit, &n, sizeof n);\n{''.join(steps)}return 0;\n}}\n"
        )
