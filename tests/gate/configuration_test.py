""".cuda-index-lint.yaml, and the options that it works with."""

from scratch import BAD, GOOD, Scratch, host, kernel, launch

NAME = ".cuda-index-lint.yaml"
TWO_BUGS = kernel() + host(launch(), launch("1, 2048"))


class Configuration(Scratch):
    def rules(self, *arguments):
        findings = self.report(*arguments)["findings"]
        return [f"{each['file']} {each['rule']} {each['severity']}" for each in findings]

    def test_each_file_takes_the_nearest_and_inherits_on_request(self):
        self.write(NAME, "ignore: block-too-large\nseverity: {default: warning}\n")
        self.write(f"own/{NAME}", "select: [block-too-large]\n")
        self.write(f"heir/{NAME}", "inherit: true\nselect: [+block-too-large]\n")
        for folder in ("deep/down", "heir", "own"):
            self.write(f"{folder}/a.cu", TWO_BUGS)
        self.assertEqual(
            self.rules("."),
            [
                "deep/down/a.cu missing-guard warning",
                "heir/a.cu missing-guard warning",
                "heir/a.cu block-too-large warning",
                "own/a.cu block-too-large error",
            ],
        )
        self.expect(["a.cu:3"], "a.cu", folder="deep/down")

    def test_the_command_line_comes_last(self):
        self.write(NAME, "ignore: [missing-guard]\n")
        self.write("other.yaml", "ignore: [block-too-large]\n")
        self.write("a.cu", TWO_BUGS)
        self.expect(["a.cu:9"], ".")
        self.expect(["a.cu:3"], "--select=missing-guard", ".")
        self.expect(["a.cu:3", "a.cu:9"], "--select=+missing-guard", ".")
        self.expect([], "--ignore=block-too-large", ".")
        self.expect(["a.cu:3"], "--config=other.yaml", ".")
        self.expect(["a.cu:3", "a.cu:9"], "--config=none", ".")
        self.refuses("cannot read 'absent.yaml'", "--config=absent.yaml", ".")

    def test_a_header_follows_its_own_configuration(self):
        self.write("lib/k.cuh", kernel())
        self.write("app/main.cu", '#include "../lib/k.cuh"\n' + host())
        self.write(f"app/{NAME}", "severity: {missing-guard: warning}\n")
        self.assertEqual(self.rules("app"), ["lib/k.cuh missing-guard warning"])
        self.write(f"lib/{NAME}", "ignore: [missing-guard]\n")
        self.expect([], "app")

    def test_severities_and_fail_on_decide_the_status(self):
        self.write("a.cu", BAD)
        for severity, statuses in [("error", "1110"), ("warning", "1100"), ("note", "1000")]:
            self.write(NAME, f"severity:\n  missing-guard: {severity}\n  all: error\n")
            for level, status in zip(("note", "warning", "error", "never"), statuses, strict=True):
                output = self.lint("--fail-on", level, ".", status=int(status)).stdout
                self.assertIn(f"a.cu:3:3: {severity}: ", output)
        self.write("broken.cu", "\0")
        self.lint("--fail-on=never", ".", status=2)

    def test_flags_start_from_their_file_and_yield_to_the_command_line(self):
        self.write(NAME, "flags: -I first -DLIMIT=1001\narch: sm_70\n")
        self.write(f"src/{NAME}", "inherit: true\narch: sm_80\n")
        self.write("first/limit.h", "static_assert(__CUDA_ARCH__ == 800);\n")
        self.write("src/include/limit.h", "#error the wrong one\n")
        self.write("src/a.cu", "#include <limit.h>\n" + kernel("if (i < LIMIT) a[i] = 1;") + host())
        self.expect(["a.cu:4"], "a.cu", folder="src")
        self.expect([], "-DLIMIT=1000", "src/a.cu")

    def test_excludes_hold_for_named_files_and_past_nearer_configurations(self):
        self.write(NAME, 'exclude: [vendor/, "*.gen.cu"]\n')
        self.write(f"vendor/lib/{NAME}", "version: 99\n")
        self.write(f"src/{NAME}", "")
        excluded = ["vendor/lib/a.cu", "src/b.gen.cu"]
        for name in excluded:
            self.write(name, BAD)
        self.write("src/c.cu", GOOD)
        self.assertEqual(self.expect([], ".")["summary"]["files"], 1)
        self.assertIn("2 files excluded", self.lint(*excluded, status=0).stderr)

    def test_a_bad_launch_of_an_excluded_kernel_is_still_reported(self):
        self.write(NAME, "exclude: vendor\n")
        self.write("vendor/k.cuh", kernel() + host(name="theirs"))
        self.write("a.cu", '#include "vendor/k.cuh"\n')
        self.expect([], ".")
        self.write("a.cu", '#include "vendor/k.cuh"\n' + host())
        self.expect(["vendor/k.cuh:3"], ".")

    def test_a_mistake_is_named_with_its_place(self):
        self.write("src/a.cu", BAD)
        for text, complaint in [
            ("\nselct: [all]", "2:1: unknown key 'selct'; did you mean 'select'?"),
            ("rules: [all]", "1:1: unknown key 'rules'; did you mean 'select'?"),
            ("colour: red", "1:1: unknown key 'colour'; the keys are version, inherit, select"),
            ("ignore:\n  - shared-rase", "2:5: unknown rule 'shared-rase'; did you mean 'shared-"),
            ("severity: {hardning: note}", "1:12: unknown rule 'hardning'; did you mean 'harde"),
            ("severity: {all: off}", "1:17: expected error, warning or note"),
            ("severity: error", "1:11: expected lines such as"),
            ("ignore: +all", "1:9: '+' belongs only in 'select'"),
            ("arch: pentium", "1:7: unknown GPU architecture 'pentium'"),
            ("inherit:", "1:1: expected true or false"),
            ("new-key: 1\nversion: 2", "2:10: version 2 needs a newer cuda-index-lint"),
            ("arch: 80\narch: 90", "2:1: 'arch' is given twice"),
            ("exclude: [*.cu]", "1:11: aliases are not supported; put a pattern that starts"),
            ('exclude: ["!keep"]', "1:11: in '!keep': a pattern cannot be negated"),
            ("exclude: [[a]]", "1:12: expected a text or a list of texts"),
            ("- all", "1:1: expected lines such as"),
            ("select: [all", "1:12: not valid YAML"),
            ("arch: 80\n---\narch: 90", "3:1: only one document"),
            ("select: " + "[" * 100_000, "1:26: nested too deeply"),
        ]:
            with self.subTest(text[:40]):
                self.write(f"src/{NAME}", text)
                self.refuses(f"error: src/{NAME}:{complaint}", ".")
