"""Runs the script steps of action.yml as GitHub's runner would."""

import re

import yaml

from tests.scratch import ROOT, ScratchTest

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class ActionTest(ScratchTest):
    def run_action(self, inputs, status):
        """Returns what the steps printed, and the values that expressions can name."""
        temporary = self.outside / "runner"
        temporary.mkdir(exist_ok=True)
        values = {
            f"inputs.{name}": inputs.get(name, definition.get("default", ""))
            for name, definition in ACTION["inputs"].items()
        }

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: values[match[1]], text)

        printed = ""
        for step in filter(lambda step: "run" in step, ACTION["runs"]["steps"]):
            outputs = temporary / "outputs"
            outputs.write_text("")
            result = self.execute(
                *["env", "--chdir", expand(step.get("working-directory", "."))],
                *["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step["run"])],
                status=None,
                GITHUB_ACTIONS="true",
                GITHUB_ACTION_PATH=str(ROOT),
                GITHUB_OUTPUT=str(outputs),
                GITHUB_WORKSPACE=str(self.folder),
                RUNNER_TEMP=str(temporary),
                **{name: expand(value) for name, value in step["env"].items()},
            )
            printed += result.out + result.err
            for line in outputs.read_text().splitlines():
                name, _, value = line.partition("=")
                values[f"steps.{step['id']}.outputs.{name}"] = value
            if result.returncode != 0:
                break
        self.assertEqual(result.returncode, status, printed)
        return printed, values
