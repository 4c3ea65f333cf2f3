"""Standard input holds a line of JSON with the other modules and the files' sizes, then the files."""

import json
import sys
import types

if sys.version_info[:2] < (3, 9):  # noqa: UP036
    sys.exit("it is older than 3.9")
request = json.loads(sys.stdin.buffer.readline())
for name, source in request["modules"]:
    sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, "exec"), vars(sys.modules[name]))
files = [(sys.stdin.buffer.read(size), is_notebook) for size, is_notebook in request["files"]]
sys.stdout.write(json.dumps(sys.modules["extract"].answer(files)))
