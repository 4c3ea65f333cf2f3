"""Finds where the characters of a string literal stand. Their values come from the parser."""

from __future__ import annotations

import ast
import itertools
import re

from text import Text

OPENING = re.compile(r"""#[^\n]*|([a-zA-Z]*)('''|\"\"\"|'|")""")
ESCAPE = r"\\(?:\n|[\\'\"abfnrtv]|[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})"
IN_FIELD = re.compile(r"""[{}]|'[^'\n]*'|"[^"\n]*\"""")


class Code:
    """A file's or a cell's Python."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.lines = text.chars.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int) -> int:
        line = min(line, len(self.lines)) - 1
        return self.starts[line] + len(self.lines[line].encode()[:column].decode(errors="ignore"))

    def origin(self, node: ast.expr | ast.stmt) -> int:
        last = len(self.text.chars) - 1
        return self.text.origins[min(self.offset(node.lineno, node.col_offset), last)]

    def parts(self, node: ast.expr) -> list[list[int]]:
        """The origins of what stands before, between and after an f-string's fields."""
        end = self.offset(node.end_lineno or 0, node.end_col_offset or 0)
        source = self.text[self.offset(node.lineno, node.col_offset) : end]
        parts: list[list[int]] = [[]]
        at = 0
        while opening := OPENING.search(source.chars, at):
            at = opening.end()
            if opening[2]:
                at = read_token(source, at, opening[1].lower(), opening[2], parts)
        return parts

    def literal(self, node: ast.expr, value: str, origins: list[int]) -> Text:
        # Before Python 3.12 the places of strings within an f-string's fields are not to be trusted.
        fits = len(origins) == len(value)
        return Text(value, origins) if fits else Text.made(value, self.origin(node))


def read_token(source: Text, at: int, prefix: str, quote: str, parts: list[list[int]]) -> int:
    """Reads on from a string's opening quote, and returns where it ends."""
    events = [quote, r"\\[\\'\"]" if "r" in prefix else ESCAPE]
    pattern = re.compile("|".join(events + [r"\{\{|\}\}|\{"] * ("f" in prefix)))
    while event := pattern.search(source.chars, at):
        parts[-1] += source.origins[at : event.start()]
        at = event.end()
        if event[0] == quote:
            return at
        if event[0] == "{":
            at = end_of_field(source.chars, at)
            parts.append([])
        elif "r" in prefix and event[0][0] == "\\":
            parts[-1] += source.origins[event.start() : at]
        elif event[0] != "\\\n":
            parts[-1].append(source.origins[event.start()])
    return len(source.chars)


def end_of_field(chars: str, at: int) -> int:
    depth = 1
    for token in IN_FIELD.finditer(chars, at):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return len(chars)
