"""The CUDA in a notebook's cells."""

import json

from hosts import FAULTY, HOST, HostTest

from tests.scratch import GUARDED

KERNEL, MAIN = FAULTY.replace("int main", "\0int main").split("\0")


def notebook(*cells, indent=1):
    listed = [{"cell_type": "markdown", "source": ["```\n", FAULTY.replace("// here", ""), "```"]}]
    listed += [
        {"cell_type": "code", "outputs": [], "source": cell.splitlines(True)} for cell in cells
    ]
    return json.dumps({"cells": listed, "nbformat": 4}, indent=indent)


class Notebooks(HostTest):
    def test_each_magic(self):
        for magic in (
            "%%writefile a.cu",
            "%%file 'sub/a.cu'",
            "%%cuda",
            "%%cu",
            "%%cuda --name a.cu",
        ):
            with self.subTest(magic):
                self.check(notebook("!nvcc --version", f"{magic}\n{FAULTY}"), "a.ipynb")

    def test_macros_come_from_the_command_that_compiles(self):
        text = FAULTY.replace("1000", "COUNT")
        self.check(notebook(f"%%writefile a.cu\n{text}", "!nvcc -DCOUNT=1000 a.cu"), "a.ipynb")
        self.check(notebook(f'%%cuda -c "-DCOUNT=1000"\n{text}'), "a.ipynb")

    def test_a_cell_of_another_language_is_left_alone(self):
        self.check(notebook("%%script false\n" + HOST.replace("// here", "")), "a.ipynb")

    def test_the_text_names_the_cell(self):
        self.write("a.ipynb", notebook("x = 1", f"%%cuda\n{FAULTY}"))
        self.assertIn("note: in cell 3, line 4\n", self.lint("a.ipynb", status=1).out)

    def test_a_notebook_on_one_line(self):
        text = notebook(f"%%cuda\n// é😀\n{FAULTY}", indent=None)
        self.write("a.ipynb", text)
        (finding,) = self.findings("a.ipynb")
        self.assertEqual(finding["line"], 1)
        self.assertTrue(text[finding["column"] - 1 :].startswith("out[at] = 1; // here"))

    def test_each_version_of_a_file_sees_the_headers_of_its_time(self):
        main = f'%%writefile main.cu\n#include "fill.cuh"\n{MAIN}'
        guarded = GUARDED.split("int main")[0]
        cells = [f"%%writefile fill.cuh\n{guarded}", main, f"%%writefile fill.cuh\n{KERNEL}", main]
        self.assertEqual(self.check(notebook(*cells), "a.ipynb")["summary"]["launches"], 2)

    def test_a_file_may_be_written_in_parts(self):
        self.check(
            notebook(f"%%writefile a.cu\n{KERNEL}", f"%%writefile -a a.cu\n{MAIN}"), "a.ipynb"
        )

    def test_python_goes_on_from_cell_to_cell(self):
        text, call = HOST.split("load_inline(")
        cells = ["%load_ext autoreload\n!pip install ninja\n" + text, f"%%time\nload_inline({call}"]
        self.check(notebook("%%bash\nls | wc -l", *cells), "a.ipynb")

    def test_a_fix_leaves_a_notebook(self):
        self.write("a.ipynb", notebook(f"%%cuda\n{FAULTY}"))
        self.lint("--fix", "a.ipynb")
        fixed = GUARDED.replace("= 1;", "= 1; // here")
        self.assertEqual(self.read("a.ipynb"), notebook(f"%%cuda\n{fixed}"))

    def test_a_huge_one_is_refused_only_if_it_holds_cuda(self):
        self.write("a.ipynb", '{"cells": []}' + " " * (65 << 20))
        self.lint("a.ipynb")
        self.write("a.ipynb", notebook(f"%%cuda\n{FAULTY}") + " " * (65 << 20))
        self.assertIn("larger than", self.lint(".", status=2).err)

    def test_a_damaged_one_is_refused(self):
        for text in notebook(f"%%cuda\n{FAULTY}")[:-9], '["__global__"]':
            self.write("a.ipynb", text)
            self.assertIn("it is no notebook", self.lint("a.ipynb", status=2).err)
