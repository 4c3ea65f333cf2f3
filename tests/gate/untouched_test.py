"""The gate leaves out the files that a change has no bearing on, and no others."""

from scratch import BAD, GOOD, GUARD, Scratch, host, kernel, launch

SINCE = ("--changed-since", "HEAD", ".")
GUARDED = kernel(GUARD, "a[i] = 1;")
LAUNCHER = f"void run(float *a, float *b, int n, int width) {{ {launch('n, width')} }}\n"
DECLARED = "void run(float *, float *, int, int);\n"


class Untouched(Scratch):
    def change(self, files, name, old, new):
        """Gives the report after the edit. `apart.cu` has nothing to do with it."""
        for path, text in (files | {"apart/apart.cu": BAD}).items():
            self.write(path, text)
        self.commit()
        self.write(name, files[name].replace(old, new))
        report = self.report(*SINCE)
        self.assertEqual(report["omitted"]["before_change"], 0)
        self.assertGreater(report["omitted"]["untouched_files"], 0)
        return [finding["rule"] for finding in report["findings"]]

    def test_another_program_is_not_read(self):
        self.assertEqual(self.change({"a.cu": GOOD}, "a.cu", GUARD, ""), ["missing-guard"])
        self.assertEqual(self.report(*SINCE)["summary"]["files"], 1)

    def test_nothing_is_read_for_a_change_to_no_code(self):
        self.assertEqual(self.change({"README": "a"}, "README", "a", "b"), [])

    def test_a_caller_reaches_the_launcher_through_other_files(self):
        files = {
            "launch.cu": GUARDED + LAUNCHER,
            "middle.cpp": DECLARED + "void go(int width) { run(nullptr, nullptr, 1, width); }",
            "main.cpp": "void go(int);\nint main() { go(256); }\n",
        }
        self.assertIn("block-too-large", self.change(files, "main.cpp", "256", "2048"))

    def test_a_helper_reaches_the_launcher_that_calls_it(self):
        files = {
            "a.cu": "int width();\n" + GUARDED + host(launch("4, width()")),
            "near.cpp": "int base();\nint width() { return base(); }\n",
            "far.cpp": "int base() { return 256; }\n",
        }
        self.assertEqual(self.change(files, "far.cpp", "256", "2048"), ["block-too-large"])

    def test_a_helper_reaches_the_launcher_through_their_common_caller(self):
        files = {
            "launch.cu": GUARDED + LAUNCHER,
            "main.cpp": DECLARED + "int width();\nint main() { run(0, 0, 1, width()); }\n",
            "width.cpp": "int width() { return 256; }\n",
        }
        self.assertIn("block-too-large", self.change(files, "width.cpp", "256", "2048"))

    def test_a_header_is_followed_through_files_of_any_name(self):
        files = {
            "a.cu": '#include "outer.def"\n' + GUARDED + host(launch("4, WIDTH")),
            "outer.def": '#include "Width.h"\n',
            "Width.h": "#define WIDTH 256\n",
        }
        self.assertEqual(self.change(files, "Width.h", "256", "2048"), ["block-too-large"])

    def test_a_header_may_be_named_by_a_macro(self):
        files = {
            "a.cu": '#define FILE "w.h"\n#include FILE\n' + GUARDED + host(launch("4, WIDTH")),
            "b.cu": '#include "w.h"\n',
            "w.h": "#define WIDTH 256\n",
        }
        self.assertEqual(self.change(files, "w.h", "256", "2048"), ["block-too-large"])

    def test_a_header_may_be_forced_in(self):
        self.write("a.cu", GUARDED + host(launch("4, WIDTH")))
        self.write("b.cu", '#include "w.h"\n')
        self.write("w.h", "#define WIDTH 256\n")
        self.commit()
        self.write("w.h", "#define WIDTH 2048\n")
        report = self.report(*SINCE, "--", "-include", "w.h")
        self.assertEqual([finding["rule"] for finding in report["findings"]], ["block-too-large"])

    def test_shards_count_each_untouched_file_once(self):
        self.change({"a.cu": GOOD, "b.cu": BAD, "c.cu": BAD}, "a.cu", GUARD, "")
        reports = [self.report(f"--shard={index}/2", *SINCE) for index in (1, 2)]
        self.assertEqual(sum(report["omitted"]["untouched_files"] for report in reports), 3)
        self.assertEqual(sum(len(report["findings"]) for report in reports), 1)
