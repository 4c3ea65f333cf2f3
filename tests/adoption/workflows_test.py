"""actionlint on this repository's workflows and on those that the manual shows."""

import re
import shutil

from tests.scratch import ROOT, ScratchTest


class Workflows(ScratchTest):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "action.yml", self.folder)

    def test_own_workflows(self):
        shutil.copytree(ROOT / ".github", self.folder / ".github")
        self.execute("actionlint")

    def test_examples(self):
        examples = [
            (page.stem, block)
            for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
            for block in re.findall(r"(?ms)^```ya?ml\n(.*?)^```", page.read_text())
            if re.search(r"(?m)^jobs:", block)
        ]
        self.assertTrue(examples)
        for number, (page, block) in enumerate(examples):
            # actionlint checks the inputs and outputs only of an action that it can read.
            local = re.sub(r"OWNER/cuda-index-lint@\S+", "./", block)
            self.write(f".github/workflows/{page}-{number}.yml", local)
        self.execute("actionlint")

    def test_a_wrong_input_would_be_noticed(self):
        workflow = (ROOT / ".github/workflows/ci.yml").read_text()
        self.write(".github/workflows/ci.yml", workflow.replace(" paths:", " pahts:"))
        self.assertIn('input "pahts" is not defined', self.execute("actionlint", status=1).out)
