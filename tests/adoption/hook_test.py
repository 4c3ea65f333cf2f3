"""The real pre-commit, with this repository's hook definitions."""

import json
import os
import shutil
from pathlib import Path

from tests.scratch import GUARDED, ROOT, TOOL, UNGUARDED, ScratchTest


class Hook(ScratchTest):
    def install_hook(self, *arguments):
        """From a repository of its own, since pre-commit reads only what is committed."""
        hooks = self.outside / "hooks"
        self.execute("git", "init", "--quiet", hooks)
        shutil.copy(self.folder / ".git/config", hooks / ".git")
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        for step in ["add", "."], ["commit", "-m", "Add the hooks"], ["tag", "v1.0"]:
            self.execute("git", "-C", hooks, *step)
        hook = {"id": "cuda-index-lint-system", "args": ["--cuda-path=none", *arguments]}
        configuration = {"repos": [{"repo": str(hooks), "rev": "v1.0", "hooks": [hook]}]}
        self.write(".pre-commit-config.yaml", json.dumps(configuration))
        self.environment["PRE_COMMIT_HOME"] = str(self.outside / "pre-commit")
        self.environment["PATH"] = f"{Path(TOOL).parent}{os.pathsep}{os.environ['PATH']}"
        self.execute("pre-commit", "install")

    def commit(self, status):
        self.execute("git", "add", ".")
        return self.execute("git", "commit", "-m", "Change", status=status).err

    def test_refuses_a_missing_guard_and_accepts_it_after_the_fix(self):
        self.install_hook()
        self.write("src/fill it.cu", UNGUARDED)
        self.write("notes.txt", "Not for the linter.\n")
        self.assertRegex(self.commit(status=1), r"src/fill it.cu:3:3: error: .*\[missing-guard\]")

        self.lint("--fix", "src")

        self.assertIn("Passed", self.commit(status=0))
        self.assertEqual(self.execute("git", "show", "HEAD:src/fill it.cu").out, GUARDED)

    def test_checks_python_and_lets_the_rest_of_it_pass(self):
        self.install_hook()
        self.write("setup.py", "print('No CUDA.')\n")
        self.commit(status=0)
        self.write("fill.py", f'SOURCE = """{UNGUARDED}"""\n')
        self.assertIn("fill.py:3:3: error", self.commit(status=1))

    def test_checks_a_header_through_its_user_and_can_fix_it(self):
        kernel, main = GUARDED.split("int main")
        self.write("fill.cuh", kernel)
        self.write("main.cu", '#include "fill.cuh"\nint main' + main)
        self.install_hook("--fix")
        self.commit(status=0)

        self.write("fill.cuh", "// Unguarded.\n" + UNGUARDED.split("int main")[0])

        self.assertIn("files were modified by this hook", self.commit(status=1))
        self.assertEqual(self.read("fill.cuh"), "// Unguarded.\n" + kernel)
        self.commit(status=0)
