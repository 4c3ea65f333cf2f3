"""The state of following a module, which takes both arms of a test that it cannot decide."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from compilers import Compilers
from library import Library
from literals import Code
from objects import Objects
from relevance import Relevance
from text import Text
from values import (
    Class,
    Container,
    External,
    Function,
    Method,
    Path,
    Scope,
    Unknown,
    changed,
    choose,
    for_each_way,
    plain,
)

MOST_STEPS = 200_000
MOST_ROUNDS = 256
NO_RESULT = object()


class OutOfSteps(Exception):
    pass


class Frame:
    def __init__(self, code: Code, scope: Scope) -> None:
        self.code = code
        self.scope = scope
        self.outer_names: set[str] = set()
        self.result = NO_RESULT
        self.yielded = Container(())


class Machine(ABC):
    def __init__(self) -> None:
        self.library: Library = Library(lambda of, name: self.objects.attribute(of, name))
        self.objects: Objects = Objects(self.library, self.call)
        self.compilers = Compilers(self.library)
        self.module = Scope(None)
        self.frames: list[Frame] = []
        self.uncalled: list[Function] = []
        self.called: set[ast.AST] = set()
        # Every string with a kernel, and those that were given to code out of sight.
        self.strings: dict[Text, None] = {}
        self.escaped: set[Text] = set()
        self.relevance = Relevance()
        self.steps = 0
        self.most_steps = MOST_STEPS

    @abstractmethod
    def value(self, node: ast.AST) -> object: ...

    @abstractmethod
    def block(self, statements: list[ast.stmt]) -> bool: ...

    @abstractmethod
    def call(self, callee: object, given: list[object], named: dict[str, object]) -> object: ...

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @contextmanager
    def along(self, path: Path) -> Iterator[None]:
        outer = self.library.path
        self.library.path = {**outer, **path}
        try:
            yield
        finally:
            self.library.path = outer

    def branch(
        self, test: ast.expr, then: Callable[[], object], other: Callable[[], object]
    ) -> object:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.branch(test.operand, other, then)

        def take(values: list[object], path: Path) -> object:
            with self.along(path):
                if not isinstance(values[0], (Unknown, External, Method)):
                    return then() if getattr(values[0], "chars", values[0]) else other()
                return self.fork(ast.dump(test), then, other)

        return for_each_way(take, [self.library.contents(self.value(test))])

    def fork(self, test: str, then: Callable[[], object], other: Callable[[], object]) -> object:
        if test in self.library.path:
            return then() if self.library.path[test] else other()
        with self.along({test: True}):
            if_true = then()
        with self.along({test: False}):
            return choose(test, if_true, other())

    def focus(self, node: ast.expr) -> None:
        def spell() -> str:
            first = code.offset(node.lineno, node.col_offset)
            last = code.offset(node.end_lineno or 0, node.end_col_offset or 0)
            line = code.text.chars[first:last].partition("\n")[0]
            return line if len(line) == last - first < 60 else line[:57] + "..."

        code = self.frame.code
        self.library.origin, self.library.what = code.origin(node), spell

    def store(self, scope: Scope, name: str, value: object) -> None:
        old = scope.names.get(name, value)
        scope.names[name] = changed(old, value, self.library.path)

    def bind(self, name: str, value: object) -> None:
        scope = self.frame.scope
        if name in self.frame.outer_names and scope.outer:
            scope = scope.outer.holder(name) or self.module
        self.store(scope, name, value)

    def assign(self, target: ast.expr | None, value: object) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            has_rest = any(isinstance(each, ast.Starred) for each in target.elts)
            for at, each in enumerate(target.elts):
                self.assign(each, self.library.item(value, None if has_rest else at))
        elif isinstance(target, (ast.Attribute, ast.Subscript)):
            owner = self.value(target.value)
            if isinstance(target, ast.Attribute) and isinstance(owner, Scope):
                self.store(owner, target.attr, value)
            elif isinstance(target, ast.Subscript) and isinstance(owner, Container):
                entry = self.library.apply(
                    lambda key: {plain(key): value}, self.value(target.slice)
                )
                self.library.method(owner, "update", [entry], {})

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        own = node.args
        pairs = [
            *zip(reversed(own.posonlyargs + own.args), reversed(own.defaults)),
            *zip(own.kwonlyargs, own.kw_defaults),
        ]
        defaults = {name.arg: self.value(default) for name, default in pairs if default}
        scope = self.frame.scope
        owner = scope if isinstance(scope, Class) else None
        outer = next(f.scope for f in reversed(self.frames) if not isinstance(f.scope, Class))
        function = Function(node, self.frame.code, outer, defaults, owner)
        self.uncalled.append(function)
        return function
