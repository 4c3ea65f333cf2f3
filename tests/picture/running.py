"""How the tests of this folder run the program."""

import os
import subprocess
from pathlib import Path

DATA = Path(__file__).parent / "data"


def run_tool(*arguments: str, folder: Path = DATA) -> subprocess.CompletedProcess[str]:
    command = [os.environ["TOOL_PATH"], "--cuda-path=none", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)
