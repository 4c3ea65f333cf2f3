"""Reads Python files and notebooks, and answers with the CUDA in them. It runs none of their code."""

from __future__ import annotations

import ast
import itertools
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable

from compilers import TORCH_HEADERS, Module
from interpreter import Interpreter, OutOfSteps
from literals import Code
from notebook import Cell, code_cells, modules_of, without_magics, written_file
from text import Text

KERNEL = re.compile(r"__global__[^;{}]*\)\s*\{")
OPENS_AS_CUDA = re.compile(
    r"\s*(//|/\*|#[a-z]|__\w|(extern|template|using|namespace|typedef|struct|static|const\w*|inline)\b)"
)
PLACEHOLDER = re.compile(r"\{\{|\{%|\$[{a-zA-Z]|%\(\w+\)[a-z]|[^\w\s]\s*\{\w+\}")
MENTIONS_CUDA = re.compile(r"__global__|load_inline|Raw(Kernel|Module)|SourceModule")


class Unreadable(Exception):
    def __init__(self, origin: int, reason: str) -> None:
        self.origin, self.reason = origin, reason


def parse(text: Text) -> tuple[Code, ast.Module]:
    code = Code(text)
    try:
        return code, ast.parse(text.chars)
    except SyntaxError as error:
        at = min(code.offset(error.lineno or 1, 0), len(text.chars) - 1)
        version = "{}.{}".format(*sys.version_info)
        raise Unreadable(text.origins[at], f"Python {version} says: {error.msg}") from error


def run_cell(cell: Cell, interpreter: Interpreter) -> None:
    written = written_file(cell)
    if written and not written[0].endswith(".py"):
        return
    text = written[1] if written else cell.text
    try:
        try:
            parsed = parse(text)
        except Unreadable:
            parsed = parse(without_magics(text))
        interpreter.run(*parsed)
    except Unreadable as error:
        if MENTIONS_CUDA.search(text.chars):
            interpreter.compilers.skipped[error.origin] = error.reason


def add_loose_strings(interpreter: Interpreter) -> None:
    """Kernels that no compiler in sight gets: another file may import them, or compile them."""
    compilers, library = interpreter.compilers, interpreter.library
    for text in interpreter.strings:
        is_used = text in interpreter.escaped or not compilers.is_called
        if text in library.absorbed or text.kernels() <= compilers.kernels or not is_used:
            continue
        if not KERNEL.search(text.chars) or not OPENS_AS_CUDA.match(text.chars):
            continue
        if PLACEHOLDER.search(text.chars):
            compilers.skipped[min(text.kernels())] = "it is a template that is filled in elsewhere"
            continue
        headers = TORCH_HEADERS if re.search(r"\b(torch|at)::", text.chars) else ""
        whole = Text.joined([Text.made(headers, text.origins[0]), text])
        compilers.add(Module("string", {"cuda.cu": whole}, is_guess=True))
    for origin, reason in library.spoiled.items():
        if origin not in compilers.kernels:
            compilers.skipped.setdefault(origin, reason)


def byte_offsets(chars: str) -> Callable[[int], int]:
    if chars.isascii():
        return int
    # A lone surrogate stands for a byte that is no UTF-8.
    widths = (len(char.encode(errors="replace")) for char in chars)
    return [0, *itertools.accumulate(widths)].__getitem__


def describe(name: str, text: Text, in_file: Callable[[int], int]) -> dict[str, object]:
    chars = text.chars.encode(errors="replace").decode().replace("\0", " ").replace("\r", " ")
    in_text, origins = byte_offsets(chars), text.origins
    starts = [at for at, before in enumerate(origins[:-1], 1) if origins[at] != before + 1]
    if not chars.isascii():
        # An escape and its character differ in width, as does a byte that is no UTF-8.
        starts = sorted({*starts, *(m.end() for m in re.finditer(r"[^\0-\x7f](?=.|\n)", chars))})
    starts = [0, *starts] if chars else []
    return {
        "name": name,
        "text": chars,
        "starts": [in_text(at) for at in starts],
        "origins": [in_file(origins[at]) for at in starts],
    }


def labels_of(modules: list[Module]) -> list[str]:
    uses: Counter[str] = Counter()
    labels = []
    for module in modules:
        label = re.sub(r"[^A-Za-z0-9_]", "_", module.label)[:60]
        uses[label] += 1
        labels.append(label if uses[label] == 1 else f"{label}-{uses[label]}")
    return labels


def extract(data: bytes, is_notebook: bool) -> dict[str, object]:
    chars = data.decode(errors="surrogateescape")
    in_file = byte_offsets(chars)
    chars = re.sub("[\udc80-\udcff]", "_", chars)
    interpreter = Interpreter()
    compilers = interpreter.compilers
    cells: list[Cell] = []
    try:
        if is_notebook:
            try:
                cells = code_cells(chars)
            except ValueError as error:
                raise Unreadable(0, f"it is no notebook: {error}") from error
            for module in modules_of(cells):
                compilers.add(module)
            for cell in cells:
                run_cell(cell, interpreter)
        else:
            interpreter.run(*parse(Text(chars, range(len(chars)))))
        interpreter.run_uncalled()
    except Unreadable as error:
        return {"failure": {"offset": in_file(error.origin), "reason": error.reason}}
    except (OutOfSteps, OverflowError, RecursionError, MemoryError):
        compilers.skipped[interpreter.library.origin] = "the Python from here on is too much to follow"
    add_loose_strings(interpreter)
    return {
        "modules": [
            {
                "label": label,
                "guess": module.is_guess,
                "files": [describe(name, text, in_file) for name, text in module.files.items()],
            }
            for label, module in zip(labels_of(compilers.modules), compilers.modules)
        ],
        "skipped": [{"offset": in_file(at), "reason": why} for at, why in compilers.skipped.items()],
        "cells": [
            {"number": cell.number, "lines": [in_file(line.origins[0]) for line in cell.text.lines()]}
            for cell in cells
        ],
    }


def answer(files: list[tuple[bytes, bool]]) -> list[dict[str, object]]:
    # The parser warns of odd escapes in the user's strings.
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(4000)
    answers = []
    for file in files:
        try:
            answers.append(extract(*file))
        except Exception as error:
            answers.append({"failure": {"offset": 0, "reason": f"internal error: {error!r}"}})
    return answers
