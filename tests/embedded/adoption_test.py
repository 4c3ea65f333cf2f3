"""Suppressions, baselines, the gate, fixes, runs and formats, for CUDA in a Python file."""

from hosts import HOST, HostTest

GUARD = "  if (at >= count) return;\n"
FIXED = HOST.replace("  out[at]", GUARD + "  out[at]")


class Adoption(HostTest):
    def setUp(self):
        super().setUp()
        self.write("a.py", HOST)

    def commit(self):
        self.execute("git", "add", ".")
        self.execute("git", "commit", "--quiet", "-m", "Change")

    def test_every_format_names_the_python_file(self):
        for name in "text", "json", "html", "sarif", "github", "gitlab":
            with self.subTest(name):
                result = self.lint(f"--format={name}", "--stats", ".", status=1)
                self.assertIn("a.py", result.out)
                self.assertNotIn("cuda.cu", result.out + result.err)

    def test_views_count_its_lines(self):
        self.assertIn("a.py:5:3: writes out[at]", self.lint("--map=a.py:11").out)
        self.assertIn("try line 11", self.lint("--map=a.py:2", status=2).err)
        self.write("a.py", HOST.replace("int main()", "void run()"))
        self.assertIn("a.py:7: run()", self.lint("--contracts", "a.py", status=1).out)

    def test_a_run_counts_its_lines(self):
        result = self.lint("--verify=cpu", "--emit-repro=out", "a.py", status=1)
        self.assertIn("verified on the CPU: 24 out-of-bounds writes at line 5,", result.out)
        self.assertIn("// a.py:5:", self.read("out/a-5-missing-guard.cu"))

    def test_nolint_and_exclusion(self):
        self.write("b.py", HOST.replace("// here", "// NOLINT(missing-guard)"))
        self.write(".cuda-index-lint.yaml", "exclude: [a.py]\n")
        self.assertIn("1 file excluded, 1 finding suppressed by NOLINT", self.lint(".").err)

    def test_the_report_cannot_replace_it(self):
        self.lint("--output=a.py", "a.py", status=2)
        self.assertEqual(self.read("a.py"), HOST)

    def test_a_baseline_outlives_moves_and_names(self):
        self.lint("--write-baseline=known.json", ".")
        self.assertIn('"file": "a.py"', self.read("known.json"))
        self.write("a.py", "# More.\n" + HOST.replace('"fill"', '"other"'))
        self.lint("--baseline=known.json", ".")
        self.write("a.py", FIXED)
        self.lint("--write-baseline=known.json", ".")
        self.assertNotIn("a.py", self.read("known.json"))

    def test_the_gate_tells_old_from_new(self):
        self.write("b.py", FIXED)
        self.commit()
        self.write("a.py", "# More.\n" + HOST.replace('"fill"', '"other"'))
        self.assertIn("1 finding from before the change", self.lint("--changed-since=HEAD", ".").err)
        self.execute("git", "mv", "a.py", "c.py")
        self.lint("--changed-since=HEAD", ".")
        self.write("b.py", HOST.replace("fill", "clear"))
        self.assertEqual([f["file"] for f in self.findings("--changed-since=HEAD", ".")], ["b.py"])

    def test_the_gate_sees_a_constant_of_python_change(self):
        program = "THREADS = %d\n" + FIXED.replace("source)", "source.replace('256>', f'{THREADS}>'))")
        self.write("a.py", program % 256)
        self.commit()
        self.write("a.py", program % 2048)
        (finding,) = self.findings("--changed-since=HEAD", "a.py")
        self.assertEqual(finding["rule"], "block-too-large")

    def test_shards_add_up(self):
        self.write("b.py", HOST + HOST)
        reports = [self.report(f"--shard={part}/2", ".") for part in (1, 2)]
        self.assertEqual([len(each["findings"]) for each in reports], [1, 2])
        self.assertEqual([each["summary"]["files"] for each in reports], [1, 1])

    def test_a_fix_is_spelled_as_the_string_is(self):
        def dedented(host):
            head, text, tail = host.split('"""')
            indented = text.replace("\n", "\n    ")
            return f'import textwrap\n{head}textwrap.dedent("""{indented}"""){tail}'

        def quoted(host):
            head, text, tail = host.split('"""')
            lines = "".join(f'    "{line}\\n"\n' for line in text.splitlines())
            return f"{head}(\n{lines}){tail}"

        for spell in str, dedented, quoted, lambda host: host.replace("\n", "\r\n"):
            with self.subTest(spell):
                self.write("a.py", spell(HOST))
                self.lint("--fix", "a.py")
                self.assertEqual(self.read("a.py"), spell(FIXED))

    def test_no_fix_where_the_string_does_not_map_back(self):
        for program in (
            HOST.replace("= 1;", "= %d;").replace("source)", "source % 1)"),
            HOST + 'load_inline("b", "", source.replace("1000", "1024").replace("count)", "n)"))\n',
        ):
            with self.subTest(program):
                self.write("a.py", program)
                self.assertIn("fixed 0 findings", self.lint("--fix", "a.py", status=None).err)
                self.assertEqual(self.read("a.py"), program)
