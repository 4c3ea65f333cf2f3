"""Which strings of a Python file are checked, and where their findings point."""

import random
import sys

from hosts import FAULTY, HOST, IMPORT, KERNEL, HostTest


def sized(size):
    """A literal of the kernel, with that text for its size."""
    return "'''" + KERNEL.replace("SIZE", size) + "'''"


def braced(size):
    return sized("SIZE").replace("{", "{{").replace("}", "}}").replace("SIZE", size)


class Strings(HostTest):
    def test_ways_to_build_a_string(self):
        ways = {
            "f-string": f"source = f{braced('{N - 1 + 1}')}",
            "with a format": f"source = f{braced('{N:3d}')}",
            "percent": f"source = {sized('%d')} % N",
            "by name": f"source = {sized('%(N)s')} % locals()",
            "format": f"source = {braced('{n}')}.format(n=N, other=input())",
            "unpacked": f"source = {braced('{n}')}.format(**dict(n=N))",
            "template": f"import string; source = string.Template({sized('$n')}).substitute(n=N)",
            "replace": f"source = {sized('@N@')}.strip().replace('@N@', str(N))",
            "list": f"parts = [f'#define SIZE {{N}}']; parts.append({sized('SIZE')}); "
            "source = '\\n'.join(parts)",
            "comprehension": f"source = ''.join(f'#define {{k}} {{v}}\\n' for k, v in "
            f"{{'SIZE': N}}.items()) + {sized('SIZE')}",
            "function": f"source = (lambda n, k=0: {sized('%d')} % (n + k))(N)",
            "record": "import collections; C = collections.namedtuple('C', 'a n'); "
            f"source = {braced('{c.n}')}.format(c=C(0, 9)._replace(n=N))",
            "regex": f"import re; source = re.sub('@(.)', lambda m: str({{'N': N}}[m[1]]), {sized('@N')})",
            "slice": f"t = 'Prose: ' + {sized('%d')} % N; source = t[t.index(':') + 1:]",
            "lines": f"source = '\\n'.join(({sized('%d')} % N).split(' '))",
            "jinja": f"import jinja2; source = jinja2.Template({sized('{{ n }}')}).render(n=N)",
            "reassigned": f"source = {sized('1')}; source = {sized('%d')} % N",
        }
        for name, way in ways.items():
            for size, mark in (1, " # // here"), (64, ""):
                with self.subTest(name, size=size):
                    report = self.check(
                        f"import cupy\nN = {size}\n{way}{mark}\ncupy.RawKernel(source, 'k')\n"
                    )
                    self.assertEqual(report["summary"]["kernels"], 1)

    def test_calls_classes_and_loops_are_followed(self):
        report = self.check(f"""
            from cupy import RawKernel as compile
            class Base:
                size = 8
                def text(self):
                    return {sized("%d")} % self.size  # // here
            class Small(Base):
                def __init__(self, size):
                    self.size = size
                    self.kernel = compile(self.text(), "k")
            for size in range(1, 4):
                Small(size)
            """)
        self.assertEqual(report["summary"]["kernels"], 3)

    def test_decorators_records_and_generators_are_followed(self):
        self.check(f"""
            import cupy, dataclasses, enum, functools
            class Width(enum.Enum):
                NARROW = 1
                WIDE = 64
            @dataclasses.dataclass
            class Settings:
                width: Width = Width.WIDE
                @property
                def size(self):
                    return 64 if self.width is Width.WIDE else self.width.value
            def compiled(settings):
                build = functools.partial(cupy.RawKernel, name="k")
                return lambda parts: build("".join(parts(settings)))
            @compiled(Settings(Width.NARROW))
            def narrow(settings):
                match settings.size:
                    case 1 | 2:
                        yield f"#define SIZE {{settings.size}}\\n"
                    case _:
                        yield "#error\\n"
                yield {sized("SIZE")}  # // here
            @compiled(Settings())
            def wide(settings):
                yield {sized("%d")} % settings.size
            """)

    def test_both_arms_of_a_test_are_taken_and_never_mixed(self):
        report = self.check(f"""
            import cupy, sys
            wide = len(sys.argv) > 1
            size = 8 if wide else 4
            if not wide:
                last = 3
            else:
                last = 7
            cupy.RawKernel({sized("%d").replace("threadIdx.x", "threadIdx.x * %d")} % (size, last), "k")
            """)
        self.assertEqual(report["summary"]["kernels"], 2)

    def test_flags_and_instances_are_those_of_the_call(self):
        template = "'template <int SIZE> ' + " + sized("SIZE")
        self.check(f"""
            import cupy
            cupy.RawKernel({sized("SIZE")}, "k", ("-DSIZE=1",))  # // here
            cupy.RawKernel({sized("SIZE")}, "k", options=("-D SIZE=2",))
            cupy.RawModule(code={template}, name_expressions=["k<1>"])  # // here
            """)

    def test_each_compiler_has_its_own_surroundings(self):
        self.check(f"""
            import cupy, pycuda.compiler
            cupy.RawKernel("typedef long long int64_t;" + {sized("2")}, "k")
            pycuda.compiler.SourceModule("template <int> " + {sized("2")}, no_extern_c=1)
            """)

    def test_callers_in_the_cpp_source_give_their_sizes(self):
        kernel = FAULTY.split("int main")[0]
        launcher = "void run(float *out, int n) { fill<<<(n + 255) / 256, 256>>>(out, n); }"
        caller = "void run(float *, int); void go(torch::Tensor x) { %s run(x.data_ptr<float>(), x.numel()); }"
        program = f'{IMPORT}load_inline("a", "{caller}", """{kernel}{launcher}""")'
        self.check(program % "")
        self.check(program.replace("// here", "") % "TORCH_CHECK(x.numel() % 256 == 0);")

    def test_much_other_python_costs_no_string(self):
        busy = "def busy(n):\n    for i in range(200):\n        for k in range(200): n += k\n"
        calls = "".join(f"def other{at}(): return busy({at})\n" for at in range(100))
        self.check(busy + calls + "busy(1)\nbusy(2)\n" + HOST)

    def test_modules_do_not_see_each_other(self):
        self.write("other.cu", "void run(int); int main() { run(1000); }")
        source = FAULTY.replace("int main() {\n  int count = 1000;", "static void run(int count) {")
        program = f'{IMPORT}load_inline("a", "", """{source}""")\n'
        self.assertEqual(len(self.check(program * 2)["findings"]), 2)

    def test_a_string_that_two_modules_share_is_reported_once(self):
        self.check(HOST + 'load_inline("other", "", source + "// More.")\n')

    def test_a_string_that_is_compiled_elsewhere_is_checked(self):
        self.check(f'SOURCE = """\n{FAULTY}"""\n')

    def test_text_about_cuda_is_left_alone(self):
        faulty = FAULTY.replace("// here", "")
        for program in (
            f'"""{faulty}"""',
            f'PROMPT = """Please mend this:\n{faulty}"""',
            "assert '__global__ void' in open('a.cu').read()",
            f'{IMPORT}OLD = """{faulty}"""\nload_inline("a", "", "void f() {{}}")',
            "print('no CUDA')",
        ):
            with self.subTest(program):
                self.assertEqual(self.check(program)["summary"]["kernels"], 0)

    def test_what_cannot_be_worked_out_is_skipped(self):
        for way, reason in (
            (f"cupy.RawKernel(f{braced('{size()}')}, 'k')", "'size()' is not a constant"),
            ("cupy.RawKernel(open('k.cu').read(), 'k')", "is not a constant"),
            (f"def make(n): return {sized('%d')} % n", "'n' is a parameter"),
            (
                f"s = ''\nwhile more(): s += {sized('1')}\ncupy.RawKernel(s, 'k')",
                "a loop builds it",
            ),
            (
                f"s = [{sized('1')}]\ndef add(): s.append(';')\nwhile more(): add()\n"
                "cupy.RawKernel(''.join(s), 'k')",
                "a loop builds it",
            ),
            (f"T = render({sized('{{ n }}')})", "it is a template"),
            ("cupy.ElementwiseKernel('T x', 'T y', 'y = x')", "no whole kernel"),
            (f"cupy.RawKernel({sized('1')} * 10**9 + 'x' * 9**9**9, 'k')", "is not a constant"),
        ):
            with self.subTest(way):
                self.write("a.py", f"import cupy\n{way}\n")
                result = self.lint("a.py")
                self.assertRegex(result.err, r"a.py:\d+:\d+: warning: CUDA is skipped here: ")
                self.assertIn(reason, result.err)
                summary = self.report("--strict", "a.py", status=2)["summary"]
                self.assertEqual((summary["files_incomplete"], summary["launches_skipped"]), (1, 1))

    def test_places_are_right_through_any_spelling(self):
        chance = random.Random(1)
        code = "/* é\t\\ ' \" {} 😀 */ " + KERNEL.replace("SIZE", "1")
        before, after = code.split("s[threadIdx.x]")

        def literal(text):
            escapes = {"\t": r"\t", "\\": r"\\", "'": r"\'", '"': r"\""}
            spelled = [
                chance.choice([escapes.get(char, char)] * 3 + [f"\\U{ord(char):08x}"])
                if char not in "{}"
                else char
                for char in text
            ]
            prefix, quote = chance.choice(["", "f", "u"]), chance.choice(["'", '"', "'''"])
            body = "".join(each + chance.choice([""] * 9 + ["\\\n"]) for each in spelled)
            if prefix == "f":
                body = body.replace("{", "{{").replace("}", "}}")
            return prefix + quote + body + quote

        program = "import cupy\n"
        for _ in range(30):
            pieces = [literal(before[:9]), literal(before[9:]), "'s[threadIdx.x]'", literal(after)]
            program += (
                "cupy.RawKernel(("
                + chance.choice([" ", " # 'c\n", " + "]).join(pieces)
                + "), 'k')\n"
            )
        self.write("a.py", program)
        lines = program.encode().split(b"\n")
        findings = self.findings("a.py")
        self.assertEqual(len(findings), 30)
        for finding in findings:
            self.assertEqual(
                lines[finding["line"] - 1][finding["column"] - 1 :][:15], b"s[threadIdx.x]'"
            )

    def test_files_as_they_are_saved(self):
        self.write("a.py", HOST)
        (clean,) = self.findings("a.py")
        commented = HOST.replace("int count)", "int count) /* é */")
        for name, saved in {
            "crlf": HOST.replace("\n", "\r\n").encode(),
            "mark": HOST.encode("utf-8-sig"),
            "utf-16": HOST.encode("utf-16"),
            "latin-1": commented.encode("latin-1"),
        }.items():
            with self.subTest(name):
                self.write("a.py", saved)
                (finding,) = self.findings(".")
                self.assertEqual(
                    (finding["line"], finding["column"]), (clean["line"], clean["column"])
                )

    def test_nothing_of_the_project_is_run(self):
        for name in "ast.py", "json.py", "sitecustomize.py":
            self.write(name, "open('ran', 'w')")
        self.write("a.py", "open('ran', 'w')\n" + HOST)
        self.lint("--no-cache", "a.py", status=1, PYTHONPATH=".")
        self.assertFalse((self.folder / "ran").exists())

    def test_python_is_needed_only_for_cuda_in_python(self):
        self.write("a.cu", "__global__ void k() {}")
        self.write("setup.py", "print('build')")
        self.assertNotIn("Python", self.lint("--no-cache", ".", "setup.py", PATH="").err)
        self.write("a.py", HOST)
        for path, status in ("a.py", 2), (".", 0):
            self.assertIn(
                "needs Python 3.9", self.lint("--no-cache", path, status=status, PATH="").err
            )
        self.lint("--no-cache", "a.py", status=1, PATH=sys.executable.rpartition("/")[0])

    def test_a_syntax_error_is_named(self):
        self.write("a.py", HOST + "def (:\n")
        self.assertRegex(self.lint("a.py", status=2).err, r"a.py:15:1: error: not analysed: Python")
