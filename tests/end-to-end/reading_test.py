"""A checkout is read with no build, and what stays unread is never called clean."""

import json

from tests.scratch import GUARDED, UNGUARDED, ScratchTest

KERNEL, MAIN = UNGUARDED.replace("int main", "\0int main").split("\0")


def under(condition, text):
    return f"#if {condition}\n{text}#endif\n"


def with_body_under(condition):
    return UNGUARDED.replace("  int at", f"#if {condition}\n  int at").replace(
        "1;\n}", "1;\n#endif\n}"
    )


class ReadingTest(ScratchTest):
    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]

    def test_the_macros_that_keep_a_file_are_chosen_and_named(self):
        for condition, choice in {
            "defined(USE_CUDA)": "-DUSE_CUDA=1",
            "HAVE_CUDA == 1": "-DHAVE_CUDA=1",
            "BACKEND > 2 && !defined(CPU_ONLY)": "-DBACKEND=3",
            "defined(FIRST) && (SECOND || 0)": "-DFIRST=1 -DSECOND=1",
        }.items():
            with self.subTest(condition):
                self.write("k.cu", under(condition, UNGUARDED))
                self.assertIn(f"read with {choice},", self.lint("k.cu", status=1).err)

    def test_a_default_that_drops_every_launch_is_overridden(self):
        default = "#ifndef STATIC\n#define STATIC 0\n#endif\n"
        self.write("k.cu", default + under("STATIC", UNGUARDED))
        self.assertIn("read with -DSTATIC=1,", self.lint("k.cu", status=1).err)

    def test_the_architecture_that_keeps_a_body_is_chosen(self):
        for condition, choice in {
            "__CUDA_ARCH__ >= 1000": "sm_100a",
            "defined(__CUDA_ARCH_FEAT_SM90_ALL)": "sm_90a",
            "__CUDA_ARCH__ < 800": "sm_75",
        }.items():
            with self.subTest(condition):
                self.write("k.cu", with_body_under(condition))
                self.assertIn(f"read with --arch {choice},", self.lint("k.cu", status=1).err)

    def test_a_macro_that_an_error_directive_demands_is_chosen(self):
        demand = under("!defined(TARGET_ARCH)", '#error "pass the architecture"\n')
        self.write("k.cu", demand + "static_assert(TARGET_ARCH == __CUDA_ARCH__);\n" + GUARDED)
        self.assertIn("read with -DTARGET_ARCH=900,", self.lint("--strict", "k.cu").err)

    def test_flags_win_and_what_they_drop_is_not_clean(self):
        self.write("k.cu", under("defined(USE_CUDA)", UNGUARDED))
        message = self.lint("k.cu", "--", "-UUSE_CUDA", status=2).err
        self.assertIn("keeps it only if", message)
        self.write("k.cu", with_body_under("__CUDA_ARCH__ >= 1000"))
        message = self.lint("--arch=sm_80", "--stats", "--strict", "k.cu", status=2).err
        self.assertIn("drops the body of its kernel", message)

    def test_a_discarded_branch_is_no_dropped_body(self):
        branch = "if constexpr (Works) {\n" + under("defined(TRACE)", "trace();\n") + "*out = 1; }"
        kernel = f"template <bool Works> __global__ void fill(int *out) {{ {branch} }}\n"
        launches = "fill<true><<<1, 1>>>(out); fill<false><<<1, 1>>>(out);"
        self.write("k.cu", kernel + f"void run(int *out) {{ {launches} }}\n")
        self.assertNotIn("read with", self.lint("--strict", "k.cu").err)

    def test_each_architecture_of_a_list_is_checked(self):
        guard = under("__CUDA_ARCH__ >= 800", "if (at >= count) return;\n")
        self.write("k.cu", UNGUARDED.replace("  out[at]", guard + "  out[at]"))
        self.assertEqual(self.rules("--arch=sm_80,sm_90", "k.cu"), [])
        self.assertIn("sm_75", self.lint("--arch=sm_80,sm_75", "k.cu", status=1).out)
        self.assertIn("'sm_x'", self.lint("--arch=sm_80,sm_x", "k.cu", status=2).err)

    def test_a_dropped_launch_is_counted(self):
        other = under("defined(OTHER)", "void other() { fill<<<1, 1>>>(nullptr, 0); }\n")
        never = under("0", "void never() { fill<<<1, 1>>>(nullptr, 0); }\n")
        self.write("k.cu", GUARDED + other + never)
        report = json.loads(self.lint("--format=json", "k.cu").out)
        self.assertEqual(report["summary"]["launches"], 2)
        self.assertIn("OTHER", report["skipped_launches"][0]["message"])

    def test_a_template_stands_in_for_its_header(self):
        options = "#cmakedefine SMALL\n#cmakedefine HAVE_CUDA 1\n"
        threads = under("HAVE_CUDA && !defined(SMALL)", "#define THREADS 2048\n")
        self.write("cmake/config.h.in", options + threads)
        self.write("k.cu", '#include "config.h"\n' + GUARDED.replace("256>>>", "THREADS>>>"))
        self.assertEqual(self.rules("k.cu"), ["block-too-large"])

    def test_the_nearer_copy_of_a_header_is_taken(self):
        self.write("new/detail/sizes.h", "#define THREADS 2048\n")
        self.write("old/detail/sizes.h", "#define THREADS 256\n")
        text = '#include "sizes.h"\n' + GUARDED.replace("256>>>", "THREADS>>>")
        for folder in ("new", "old", "third"):
            self.write(f"{folder}/gpu/k.cu", text)
        self.assertEqual(self.rules("new"), ["block-too-large"])
        self.assertEqual(self.rules("old"), [])
        self.assertIn("old/detail/sizes.h", self.lint("third", status=None).err)

    def test_stats_lists_every_error(self):
        self.write("k.cu", GUARDED + "void other() { first(); second(); }\n")
        self.assertNotIn("'second'", self.lint("k.cu").err)
        self.assertIn("'second'", self.lint("--stats", "k.cu").err)

    def test_a_library_macro_among_the_flags_does_not_upset_the_cache(self):
        self.write("k.cu", "#include <torch/extension.h>\n#define TORCH_FN 2\n" + UNGUARDED)
        for _ in range(2):
            self.assertEqual(self.rules("-DTORCH_FN=1", "-DOTHER", "k.cu"), ["missing-guard"])

    def test_callers_are_followed_through_files(self):
        self.write("k.cu", KERNEL + "void step0(float *out, int n) { fill<<<1, n>>>(out, n); }\n")
        for level in range(1, 5):
            callee = f"step{level - 1}"
            body = f"void step{level}(float *out, int n) {{ {callee}(out, n); }}\n"
            self.write(f"step{level}.cpp", f"void {callee}(float *, int);\n{body}")
        main = "int main() { float *out; cudaMalloc(&out, 128); step4(out, 128); }\n"
        self.write("main.cpp", "#include <cuda_runtime.h>\nvoid step4(float *, int);\n" + main)
        self.assertEqual([each["severity"] for each in self.findings("k.cu")], ["error"])

    def test_a_kernel_that_is_handed_out_is_checked_where_it_is_launched(self):
        self.write("k.cu", KERNEL + "void *kernel() { return (void *)fill; }\n")
        call = "void *arguments[] = {&out, &count}; cudaLaunchKernel(kernel(), 4, 256, arguments);"
        main = MAIN.replace("fill<<<(count + 255) / 256, 256>>>(out, count);", call)
        self.write("main.cpp", "#include <cuda_runtime.h>\nvoid *kernel();\n" + main)
        self.assertEqual(self.rules("k.cu"), ["missing-guard"])

    def test_a_template_with_too_many_instantiations_leaves_room_for_the_others(self):
        body = "at = at * N + at % (N + 1);" * 1000
        heavy = f"template <int N> int heavy(int at) {{ {body} return at; }}\n"
        uses = "".join(f"heavy<{number}>(0);" for number in range(1500))
        late = "template <int N> " + UNGUARDED.replace("fill<<<", "fill<1><<<")
        self.write("k.cu", f"{heavy}void use() {{ {uses} }}\n{late}")
        result = self.lint("k.cu", status=1)
        self.assertIn("[missing-guard]", result.out)
        self.assertIn("its templates are too large", result.err)
