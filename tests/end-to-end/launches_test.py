"""Launches whose parts lie in other files, or depend on the build."""

import json

from tests.scratch import ScratchTest

DECLARATION = "template <class T> __global__ void mark(T *cells);\n"
DEFINITION = "template <class T> __global__ void mark(T *cells) { cells[threadIdx.x] = 1; }\n"
ALLOCATION = "int *cells; cudaMalloc(&cells, 32 * sizeof(int));"


class LaunchesTest(ScratchTest):
    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]

    def test_a_kernel_template_is_instantiated_in_another_file(self):
        self.write("mark.cu", DEFINITION + "template __global__ void mark<int>(int *);\n")
        self.write("run.cu", f"{DECLARATION}void run() {{ {ALLOCATION} mark<<<1, 33>>>(cells); }}")
        self.assertEqual(self.rules("."), ["missing-guard"])

    def test_a_launcher_template_gets_its_sizes_from_another_file(self):
        launcher = "template <class T> void launch(T *cells, int count)"
        instance = "template void launch<int>(int *, int);"
        self.write("mark.cu", f"{DEFINITION}{launcher} {{ mark<<<1, count>>>(cells); }}{instance}")
        for count, rules in ((32, []), (33, ["missing-guard"])):
            body = f"{ALLOCATION} launch(cells, {count});"
            self.write(
                "main.cpp", f"#include <cuda_runtime.h>\n{launcher};\nint main() {{ {body} }}"
            )
            self.assertEqual(self.rules("."), rules)

    def test_an_old_style_c_caller_passes_its_constants(self):
        launcher = 'extern "C" void launch(int count)'
        self.write(
            "mark.cu", f"{DEFINITION}{launcher} {{ {ALLOCATION} mark<<<1, count>>>(cells); }}"
        )
        caller = "void twice(half) int half; { launch(2 * half); }\nint main() { twice(17); }\n"
        self.write("main.c", "void launch(int);\n" + caller)
        self.assertEqual([each["severity"] for each in self.findings(".")], ["error"])

    def test_a_cpp_file_that_is_built_as_cuda_is_found_in_its_folder(self):
        self.write("work.cpp", f"{DEFINITION}void run(int *cells) {{ mark<<<1, 2048>>>(cells); }}")
        entry = {"directory": str(self.folder), "file": "work.cpp"}
        entry["command"] = "nvcc -x cu -c work.cpp"
        self.write("compile_commands.json", json.dumps([entry]))
        self.assertEqual(self.rules("."), ["block-too-large"])

    def test_the_limit_on_shared_memory_follows_the_architecture(self):
        limit = "cudaFuncAttributeMaxDynamicSharedMemorySize"
        body = f"cudaFuncSetAttribute(mark<int>, {limit}, 150000); mark<<<1, 32, 150000>>>(cells);"
        self.write("a.cu", f"{DEFINITION}int main() {{ {ALLOCATION} {body} }}")
        self.assertEqual(self.rules("--arch=sm_80", "a.cu"), [])
        self.assertEqual(self.rules("--arch=sm_86", "a.cu"), ["invalid-launch"])

    def test_a_run_knows_the_cluster_that_an_attribute_gives(self):
        body = """
          cudaLaunchAttribute wish;
          wish.id = cudaLaunchAttributeClusterDimension;
          wish.val.clusterDim = {4, 1, 1};
          cudaLaunchConfig_t launch = {6, 32, 0, nullptr, &wish, 1};
          cudaLaunchKernelEx(&launch, mark<int>, cells);"""
        self.write("a.cu", f"{DEFINITION}int main() {{ {ALLOCATION} {body} }}")
        (finding,) = self.findings("--verify=cpu", "a.cu")
        self.assertEqual(finding["verification"]["verdict"], "confirmed")
