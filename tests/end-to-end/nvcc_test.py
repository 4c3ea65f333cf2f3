"""Command lines as nvcc takes them."""

import json
import re
import shutil

from tests.scratch import GUARDED, TOOL, ScratchTest


class Nvcc(ScratchTest):
    def test_macros_are_those_of_nvcc(self):
        for condition, flags, *appended in [
            ("defined(__CUDACC_RDC__)", "-rdc=true"),
            ("defined(__CUDACC_RDC__)", "-dc"),
            ("!defined(__CUDACC_RDC__)", "-rdc=false"),
            ("defined(__CUDACC_EWP__)", "-ewp"),
            ("__CUDA_ARCH__ == 1100", "-arch=sm_110"),
            ("__CUDA_ARCH__ == 1210", "-arch=all"),
            ("__CUDA_ARCH__ == 750", "-gencode arch=compute_75,code=[sm_86,sm_90]"),
            ("__CUDA_ARCH__ == 750", "-arch=compute_75 -code=sm_86"),
            (
                "__CUDA_ARCH_SPECIFIC__ == 900 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 900",
                "-arch=sm_90a",
            ),
            ("__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000 && !__CUDA_ARCH_SPECIFIC__", "-arch=sm_100f"),
            ("CUDA_API_PER_THREAD_DEFAULT_STREAM", "--default-stream per-thread"),
            ("EXTRA == 2", "-c", "-DEXTRA=2"),
        ]:
            with self.subTest(flags):
                self.write("a.cu", f"#if !({condition})\n#error differs\n#endif\n{GUARDED}")
                environment = {"NVCC_APPEND_FLAGS": "".join(appended)}
                self.lint("--strict", "a.cu", "--", *flags.split(), **environment)

    def test_a_macro_may_have_a_name_that_headers_use(self):
        self.write("a.cu", GUARDED.replace("1000", "N + T + Height"))
        for toolkit in [["--cuda-path=none"], []]:
            for cache in [[], [], ["--no-cache"]]:
                self.execute(
                    TOOL, *toolkit, *cache, "--strict", "-DN=9", "-DT=1", "-DHeight=3", "a.cu"
                )

    def test_steps_without_a_command_are_passed_over(self):
        self.write("a.cu", GUARDED.replace("1000", "COUNT"))
        steps = [("", "a.o"), ("nvcc -DCOUNT=9 -c a.cu", "a.cu")]
        entries = [{"directory": ".", "command": command, "file": file} for command, file in steps]
        self.write("compile_commands.json", json.dumps(entries))
        self.lint("--strict", "a.cu")

    def test_every_flag_in_the_help_is_taken(self):
        if not shutil.which("nvcc"):
            self.skipTest("there is no nvcc to ask")
        self.write("a.cu", GUARDED)
        self.write("1", "")
        values = {"--std": "c++17", "--define-macro": "A", "--undefine-macro": "A", "--x": "cu"}
        flags = []
        for line in re.findall(r"(?m)^--.*", self.execute("nvcc", "--help").out):
            long, *rest = re.sub(r"\(-\S+\)", "", line).split()
            has_value = long == "--dependency-output" or (rest and not rest[0].startswith("-"))
            for name in [long, *re.findall(r"\((-\S+)\)", line)]:
                flags += [name, values.get(long, "1")] if has_value else [name]
        self.assertGreater(len(flags), 250)
        self.lint("--strict", "a.cu", "--", *flags, "-DLAST")
