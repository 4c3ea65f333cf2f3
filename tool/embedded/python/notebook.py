"""A notebook's cells, and the files that their magics write or compile."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass

from compilers import Module
from text import Text

STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
ESCAPE = r"\\u[dD][89abAB]..\\u....|\\u....|\\."
# The first line of a cell that is no Python, with the file that it writes, if any.
WRITES = re.compile(r"\s*%%(?:writefile|file)[ \t]+(?:(-a|--append)[ \t]+)?(.*)\n?")
COMPILES = re.compile(r"\s*%%(?:cu|cuda|cuda_group_save|nvcc|gpu)\b(.*)\n?")
NAME_OPTION = re.compile(r"(?:-n|--name)[ =]+(\S+)")
INCLUDE = re.compile(r'#\s*include\s*["<]([^">]*)')
HEADERS = (".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc")


@dataclass(frozen=True)
class Cell:
    number: int
    text: Text


def code_cells(file: str) -> list[Cell]:
    """Raises ValueError for what is no notebook."""
    json.loads(file)
    # With its offset in the place of each string, the parser says where they all stand.
    offsets = json.loads(STRING.sub(lambda match: f'"{match.start()}"', file))

    def text(offset: str) -> Text:
        match = STRING.match(file, int(offset))
        assert match
        written = Text(match[0], range(match.start(), match.end()))[1:-1]
        return written.substituted(ESCAPE, lambda escape: json.loads(f'"{escape[0]}"'))

    try:
        cells = next(value for key, value in offsets.items() if text(key).chars == "cells")
        found = []
        for number, written in enumerate(cells, 1):
            cell = {text(key).chars: value for key, value in written.items()}
            if text(cell["cell_type"]).chars == "code":
                lines = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
                source = Text.joined(map(text, lines)).substituted(r"\r(?=\n)", lambda _: "")
                found.append(Cell(number, source))
        return found
    except (AttributeError, LookupError, StopIteration, TypeError) as error:
        raise ValueError("it has no list of cells, as format 4 has") from error


def without_magics(cell: Text) -> Text:
    """Makes Python of the lines that only IPython reads."""
    magic = r"(?m)^([ \t]*)(?:[\w, ]+=[ \t]*)?(?:!|%{1,2}[a-z]|\?)(?:.*\\\n)*.*|^([ \t]*)[\w.]+\?+$"
    return cell.substituted(magic, lambda match: (match[1] or match[2] or "") + "pass")


def written_file(cell: Cell) -> tuple[str, Text, bool] | None:
    """Its name, its text and whether that is appended."""
    if magic := WRITES.match(cell.text.chars):
        return magic[2].strip().strip("'\""), cell.text[magic.end() :], bool(magic[1])
    if magic := COMPILES.match(cell.text.chars):
        named = NAME_OPTION.search(magic[1])
        name = named[1].strip("'\"") if named else f"cell{cell.number}.cu"
        return name, cell.text[magic.end() :], False
    return None


def modules_of(cells: list[Cell]) -> list[Module]:
    """One for each version of a CUDA file, with what it includes as it was at that time."""
    versions: list[tuple[str, Text]] = []
    for path, text, is_appended in filter(None, map(written_file, cells)):
        name = os.path.basename(path)
        earlier = [at for at, (other, _) in enumerate(versions) if other == name]
        if is_appended and earlier:
            before = versions.pop(earlier[-1])[1]
            text = Text.joined([before, Text.made("\n", before.origins[-1]) if before.chars else before, text])
        versions.append((name, text))

    modules = []
    included: set[Text] = set()
    for at, (name, text) in enumerate(versions):
        at_hand = dict([*reversed(versions[at:]), *versions[:at]])
        files = {name: text}
        pending = [text]
        while pending:
            for path in INCLUDE.findall(pending.pop().chars):
                header = at_hand.get(os.path.basename(path))
                if header and path not in files and ".." not in path and path[0] != "/":
                    files[path] = header
                    pending.append(header)
                    included.add(header)
        if name.endswith(".cu"):
            modules.append(Module(name, files))
        elif "__global__" in text.chars and name.endswith((*HEADERS, ".cpp", ".c")):
            modules.append(Module(name, {name + ".cu": files.pop(name), **files}))
    return [each for each in modules if next(iter(each.files.values())) not in included]
