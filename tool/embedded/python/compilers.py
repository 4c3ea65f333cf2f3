"""The functions that compile CUDA, and the files that each would hand to its compiler."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from library import Library
from text import Text
from values import Unknown, kernels_in, ways

TORCH_HEADERS = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n"
# With the parameters that come first, in their order.
SIGNATURES = {
    "load_inline": "name cpp_sources cuda_sources sycl_sources functions",
    "RawKernel": "code name options",
    "RawModule": "code",
    "SourceModule": "source nvcc options keep no_extern_c",
    "DynamicSourceModule": "source nvcc link_options keep no_extern_c",
    "_compile_kernel": "kernel_source kernel_name",
}
# These get the inside of a loop, and make the kernel themselves.
FRAGMENTS = ("ElementwiseKernel", "ReductionKernel")


@dataclass
class Module:
    label: str
    # By name. The first is compiled as CUDA, and the others include it, call it or are included.
    files: dict[str, Text]
    # Whether it only looks like CUDA, and is not seen to be compiled.
    is_guess: bool = False


class Compilers:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.modules: list[Module] = []
        self.skipped: dict[int, str] = {}
        # The origins of the kernels in either.
        self.kernels: set[int] = set()
        self.is_called = False

    def call(self, function: str, given: list[object], named: dict[str, object]) -> bool:
        """False if the function is no compiler."""
        name = function.rpartition(".")[2]
        if name in FRAGMENTS:
            self.skipped[self.library.origin] = f"the code of {name} is no whole kernel"
            return True
        if name not in SIGNATURES:
            return False
        self.is_called = True
        arguments = {**dict(zip(SIGNATURES[name].split(), given)), **named}

        def first(*names: str) -> object:
            return next((arguments[each] for each in names if each in arguments), None)

        # What ** of an unknown dictionary may hold.
        source = first("cuda_sources", "code", "source", "kernel_source", "**")
        if source is None:
            return True
        self.kernels |= kernels_in([source])
        label = first("name", "kernel_name")
        parts = [
            self.joined(source),
            self.listed(first("extra_cuda_cflags", "options", "nvcc_options"), self.directives),
            self.listed(first("name_expressions"), self.instantiations),
            self.joined(first("cpp_sources", "header_code")),
        ]

        def add(body: Text, directives: Text, instantiations: Text, other: object) -> None:
            before, after = "", ""
            if name == "load_inline" and first("no_implicit_headers") is not True:
                before = TORCH_HEADERS
            if name.endswith("SourceModule") and first("no_extern_c") is not True:
                before, after = 'extern "C" {\n', "\n}\n"
            header = [other] if name == "_compile_kernel" else []
            pieces: list[Any] = [directives, self.made(before), *header, body, self.made(after)]
            files = {"cuda.cu": Text.joined([*pieces, instantiations])}
            # Mere declarations say nothing of sizes.
            if name == "load_inline" and isinstance(other, Text) and "{" in other.chars:
                files["main.cpp"] = Text.joined([self.made("#include <torch/extension.h>\n"), other])
            if body.chars.strip():
                self.add(Module(label.chars if isinstance(label, Text) else name, files))

        for outcome in ways(self.library.apply(add, *parts)):
            if isinstance(outcome, Unknown):
                self.skipped[self.library.origin] = outcome.reason
        return True

    def add(self, module: Module) -> None:
        def contents(of: Module) -> list[str]:
            return [text.chars for text in of.files.values()]

        def kernels(of: Module) -> frozenset[int]:
            return kernels_in(of.files.values())

        self.kernels |= kernels(module)
        if not any(
            contents(old) == contents(module) and kernels(old) == kernels(module)
            for old in self.modules
        ):
            self.modules.append(module)

    def made(self, chars: str) -> Text:
        return Text.made(chars, self.library.origin)

    def joined(self, sources: object) -> object:
        def join(known: Any) -> object:
            if known is None or isinstance(known, Text):
                return known or self.made("")
            return self.library.of_text(self.made("\n"), "join", known)

        return self.library.apply(join, sources)

    def listed(self, words: object, spell: Callable[[list[str]], str]) -> object:
        """Words that are not known are left out. If the code needs one, it will not parse."""

        def work(known: object) -> object:
            items = known if isinstance(known, tuple) else ()
            return self.library.apply(
                lambda *each: self.made(spell([w.chars for w in each if isinstance(w, Text)])),
                *items,
            )

        return self.library.apply(work, words)

    @staticmethod
    def directives(flags: list[str]) -> str:
        line = "\n".join(word for flag in flags for word in shlex.split(flag))
        macros = re.findall(r"^(?:-D|--define-macro=?)\n?(\w+)(=.*)?$", line, re.MULTILINE)
        return "".join(f"#define {name} {value[1:] if value else 1}\n" for name, value in macros)

    @staticmethod
    def instantiations(names: list[str]) -> str:
        return "".join(f"\nauto *__instance{at} = &{name};" for at, name in enumerate(names))
