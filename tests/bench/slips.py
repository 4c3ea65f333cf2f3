"""Finds the places in CUDA source where a slip can be planted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
KERNEL = re.compile(r"__global__[^;{}]*?(\w+)\s*\([^;{}()]*\)\s*\{")
POSITION = re.compile(
    r"(\w+)\s*=[^;=]*\bblockIdx\b[^;]*\bthreadIdx\b|(\w+)\s*=\s*threadIdx\b[^;]*blockIdx"
)
LAUNCH = re.compile(r"<<<\s*([\w.]+)\s*,\s*([\w.]+)\s*(?=[,>])")
LAUNCHED_NAME = re.compile(r"(\w+)\s*(?:<[^;<>]*>\s*)?<<<")
CEIL_DIV = re.compile(r"\(([^()]+?)\s*\+\s*([\w.]+)\s*-\s*1\s*\)\s*/\s*\2\b")
BARRIER = re.compile(r"__syncthreads\s*\(\s*\)|\b\w+::sync\s*\(\s*\w+\s*\)|\b\w+\.sync\s*\(\s*\)")
GRID_LINE = re.compile(r"grid|block|<<<", re.IGNORECASE)
STRIDE_LOOP = re.compile(r"\+=[^;]*\bgridDim\b")


class Kind(Enum):
    DROP_GUARD = "drop a guard"
    LOOSEN_GUARD = "< to <="
    SWAP_LAUNCH = "swap the launch"
    FLOOR = "floor the ceil-div"
    WRONG_AXIS = ".y to .x"
    DROP_BARRIER = "drop a barrier"


@dataclass(frozen=True)
class Slip:
    kind: Kind
    start: int
    end: int
    replacement: str
    # A C++ condition, valid in place of the text, under which the slip changes nothing there.
    changes_nothing_if: str | None = None
    # Why it is harmless, if the text alone shows that.
    excuse: str | None = None


def code_of(source: str) -> str:
    """The source with comments and strings blanked, at the same offsets."""
    return COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), source)


def kernel_bodies(code: str) -> Iterator[tuple[str, int, int]]:
    for kernel in KERNEL.finditer(code):
        depth, end = 1, kernel.end()
        while depth and end < len(code):
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        yield kernel[1], kernel.end(), end


def kernel_slips(code: str, start: int, end: int) -> Iterator[Slip]:
    names = {match[1] or match[2] for match in POSITION.finditer(code, start, end)}
    for name in sorted(names):
        guard = re.compile(rf"(?:if\s*\(|&&|\|\|)\s*\(?\s*({name}\s*(<|>=)\s*([\w.]+))\s*(?=[)&|])")
        for match in guard.finditer(code, start, end):
            admits, limit = match[2] == "<", match[3]
            # `i >= 1` admits threads: it is a lower bound, and no guard to drop or loosen.
            if not admits and limit in ("0", "1"):
                continue
            dropped = "true" if admits else "false"
            loosened = f"{name} {'<=' if admits else '>'} {limit}"
            yield Slip(Kind.DROP_GUARD, *match.span(1), dropped, f"{name} < {limit}")
            yield Slip(Kind.LOOSEN_GUARD, *match.span(1), loosened, f"{name} != {limit}")
    for match in re.compile(r"\b(threadIdx|blockIdx)\.y\b").finditer(code, start, end):
        yield Slip(Kind.WRONG_AXIS, *match.span(), f"{match[1]}.x")
    for match in BARRIER.finditer(code, start, end):
        is_last = re.fullmatch(r"\s*;\s*\}", code[match.end() : end])
        excuse = "nothing follows the barrier" if is_last else None
        yield Slip(Kind.DROP_BARRIER, *match.span(), "(void)0", excuse=excuse)


def host_slips(code: str) -> Iterator[Slip]:
    for match in LAUNCH.finditer(code):
        if match[1] != match[2]:
            yield Slip(Kind.SWAP_LAUNCH, match.start(1), match.end(2), f"{match[2]}, {match[1]}")
    striding = {
        name for name, start, end in kernel_bodies(code) if STRIDE_LOOP.search(code, start, end)
    }
    for match in CEIL_DIV.finditer(code):
        line_start = code.rfind("\n", 0, match.start())
        if not GRID_LINE.search(code, line_start, match.start()):
            continue
        launched = LAUNCHED_NAME.search(code, line_start)
        strides = launched and launched[1] in striding
        yield Slip(
            Kind.FLOOR,
            *match.span(),
            f"({match[1]}) / {match[2]}",
            f"({match[1]}) % {match[2]} == 0",
            "the kernel strides over the grid" if strides else None,
        )


def slips_in(source: str) -> Iterator[Slip]:
    code = code_of(source)
    yield from host_slips(code)
    for _, start, end in kernel_bodies(code):
        yield from kernel_slips(code, start, end)
