import json
import re
import unittest

from tests.picture.running import DATA, run_tool

RULES = "uncoalesced-access|bank-conflict|partial-warp"


class SpeedNotes(unittest.TestCase):
    def test_are_off_unless_selected(self) -> None:
        self.assertNotRegex(run_tool("--pedantic", "speed.cu").stdout, rf"\[({RULES})\]")

    def test_draw_what_the_lines_expect_and_leave_the_status_clean(self) -> None:
        lines = enumerate((DATA / "speed.cu").read_text().splitlines(), 1)
        labels = {n: m for n, line in lines if (m := re.search(rf"// ({RULES}): (.*)", line))}
        result = run_tool("--select=+speed", "--format=json", "speed.cu")
        self.assertEqual(result.returncode, 0, result.stdout)
        findings = json.loads(result.stdout)["findings"]
        self.assertEqual(
            [(each["line"], each["rule"], each["severity"]) for each in findings],
            [(line, label[1], "note") for line, label in labels.items()],
        )
        for finding in findings:
            for part in labels[finding["line"]][2].split("; "):
                self.assertIn(part, json.dumps(finding))
