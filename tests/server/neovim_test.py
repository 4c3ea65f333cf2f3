"""--lsp, through a real editor."""

import json
from pathlib import Path

from tests.scratch import GUARDED, UNGUARDED, ScratchTest

SCRIPT = Path(__file__).resolve().parent / "data/editor.lua"


class Neovim(ScratchTest):
    def test_shows_explains_and_fixes_a_finding(self):
        text = UNGUARDED.replace("  out[at]", "/*é😀*/out[at]")
        self.write("a.cu", text)
        editor = ["nvim", "--headless", "--clean", "-n", "a.cu", "-c", f"luafile {SCRIPT}"]
        seen = json.loads(self.execute(*editor, XDG_STATE_HOME=str(self.outside)).out)
        # Its columns count bytes.
        self.assertEqual(seen["opened"], [[2, 10, "missing-guard"]])
        self.assertIn("out of bounds at these sizes", seen["hover"])
        self.assertIn(GUARDED.split("\n")[2].strip(), "\n".join(seen["fixed"]))
        self.assertEqual(seen["typed"][0][2], "block-too-large")
        self.assertEqual(self.read("a.cu"), text)
