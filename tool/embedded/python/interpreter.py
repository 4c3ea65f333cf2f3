"""Follows a module's strings to the compilers. It takes both arms of a test that it cannot decide."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from compilers import Compilers
from formatting import Field
from library import CHANGING_METHODS, OPERATORS, Library
from literals import Code
from text import Text
from values import (
    Choice,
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
    kernels_in,
    on_path,
    plain,
    texts_in,
    ways,
)

MOST_STEPS = 200_000
MOST_ROUNDS = 256
DEEPEST = 12
NO_RESULT = object()


class OutOfSteps(Exception):
    pass


class Frame:
    def __init__(self, code: Code, scope: Scope) -> None:
        self.code = code
        self.scope = scope
        self.outer_names: set[str] = set()
        self.result = NO_RESULT


class Interpreter:
    def __init__(self) -> None:
        self.library = Library()
        self.compilers = Compilers(self.library)
        self.module = Scope(None)
        self.frames: list[Frame] = []
        self.uncalled: list[Function] = []
        self.called: set[ast.AST] = set()
        self.instances: dict[Class, Scope] = {}
        # Every string with a kernel, and those that were given to code out of sight.
        self.strings: dict[Text, None] = {}
        self.escaped: set[Text] = set()
        self.steps = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def run(self, code: Code, tree: ast.Module) -> None:
        self.frames = [Frame(code, self.module)]
        self.block(tree.body)

    def run_uncalled(self) -> None:
        """Callers may be in other files. Those of this one get their turn first."""
        while self.uncalled:
            mentioned = {
                getattr(node, "id", getattr(node, "attr", ""))
                for function in self.uncalled
                for node in ast.walk(function.node)
                if isinstance(node, (ast.Name, ast.Attribute))
            }
            functions, self.uncalled = self.uncalled, []
            for function in sorted(functions, key=lambda f: getattr(f.node, "name", "") in mentioned):
                if function.owner and function.owner not in self.instances:
                    self.call(function.owner, [], {})
                if function.node not in self.called:
                    own = self.instances[function.owner] if function.owner else None
                    self.call(self.bound(function, own), [], {})

    @contextmanager
    def along(self, path: Path) -> Iterator[None]:
        outer = self.library.path
        self.library.path = {**outer, **path}
        yield
        self.library.path = outer

    def branch(self, test: ast.expr, then: Callable[[], object], other: Callable[[], object]) -> object:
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

    def block(self, statements: list[ast.stmt]) -> bool:
        """True if it never gets to its end."""
        return any(self.statement(each) for each in statements)

    def statement(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.If):
            ends = self.branch(node.test, lambda: self.block(node.body), lambda: self.block(node.orelse))
            return all(way is True for way in ways(ends))
        if isinstance(node, ast.Return):
            result = self.value(node.value) if node.value else None
            old = self.frame.result
            first = for_each_way(lambda v, _: result if v[0] is NO_RESULT else v[0], [old])
            self.frame.result = changed(old, first, self.library.path)
            return True
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            if node.value:
                value = self.value(node.value)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self.assign(target, value)
        elif isinstance(node, ast.AugAssign):
            old, more = self.value(node.target), self.value(node.value)
            self.focus(node.value)
            if isinstance(old, Container) and isinstance(node.op, ast.Add):
                self.library.method(old, "extend", [more], {})
            else:
                self.assign(node.target, self.library.operate(node.op, old, more))
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            self.loop(node)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            self.bind(node.name, self.function(node))
        elif isinstance(node, ast.ClassDef):
            self.bind(node.name, self.define_class(node))
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self.bind(alias.asname or name, External(module + name))
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            self.frame.outer_names |= set(node.names)
        elif isinstance(node, ast.Try):
            self.block(node.body + node.orelse)
            for handler in node.handlers:
                with self.along({f"except {id(handler)}": True}):
                    self.block(handler.body)
            self.block(node.finalbody)
        elif isinstance(node, (ast.With, ast.AsyncWith)):
            for item in node.items:
                self.assign(item.optional_vars, self.value(item.context_expr))
            return self.block(node.body)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr):
                    self.value(child)
                else:
                    # A case of `match`, or the like.
                    with self.along({f"case {id(child)}": True}):
                        self.block([child] if isinstance(child, ast.stmt) else getattr(child, "body", []))
        return isinstance(node, ast.Raise)

    def loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        over = self.value(node.test if isinstance(node, ast.While) else node.iter)
        target = getattr(node, "target", None)
        inner = [each for statement in node.body for each in ast.walk(statement)]
        items = self.library.apply(self.library.items, over)
        jumps = any(isinstance(each, (ast.Break, ast.Continue)) for each in inner)
        if target and not jumps and isinstance(items, tuple) and len(items) <= MOST_ROUNDS:
            for item in items:
                self.assign(target, item)
                self.block(node.body)
        else:
            self.forget(inner)
            self.assign(target, Unknown("it depends on a loop's variable", kernels_in([over])))
            with self.along({f"loop {id(node)}": True}):
                self.block(node.body)
            self.forget(inner)
        self.block(node.orelse)

    def forget(self, nodes: list[ast.AST]) -> None:
        for node in nodes:
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS:
                node = node.value
            elif not is_stored:
                continue
            elif isinstance(node, ast.Subscript):
                node = node.value
            if isinstance(node, (ast.Name, ast.Attribute)):
                lost = Unknown("a loop builds it", kernels_in([self.value(node)]))
                self.library.spoiled.update(dict.fromkeys(lost.kernels, lost.reason))
                self.assign(node, lost)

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
                self.assign(each, self.item(value, None if has_rest else at))
        elif isinstance(target, (ast.Attribute, ast.Subscript)):
            owner = self.value(target.value)
            if isinstance(target, ast.Attribute) and isinstance(owner, Scope):
                self.store(owner, target.attr, value)
            elif isinstance(target, ast.Subscript) and isinstance(owner, Container):
                entry = self.library.apply(lambda key: {plain(key): value}, self.value(target.slice))
                self.library.method(owner, "update", [entry], {})

    def item(self, of: object, key: object) -> object:
        def look_up(items: Any, known: object) -> object:
            return on_path(items[plain(known)], self.library.path)

        return self.library.apply(look_up, of, key)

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

    def define_class(self, node: ast.ClassDef) -> Class:
        bases = [base for base in map(self.value, node.bases) if isinstance(base, Class)]
        made = Class(self.frame.scope, dict(bases[0].names) if bases else {})
        self.frames.append(Frame(self.frame.code, made))
        self.block(node.body)
        self.frames.pop()
        made.outer = None
        return made

    @staticmethod
    def bound(function: Function, receiver: Scope | None) -> object:
        decorators = [getattr(d, "id", "") for d in getattr(function.node, "decorator_list", [])]
        needs = not isinstance(receiver, Class) or "classmethod" in decorators
        if receiver and function.owner and needs and "staticmethod" not in decorators:
            return Method(receiver, function)
        return function

    def focus(self, node: ast.expr) -> None:
        def spell() -> str:
            first = code.offset(node.lineno, node.col_offset)
            last = code.offset(node.end_lineno or 0, node.end_col_offset or 0)
            line = code.text.chars[first:last].partition("\n")[0]
            return line if len(line) == last - first < 60 else line[:57] + "..."

        code = self.frame.code
        self.library.origin, self.library.what = code.origin(node), spell

    def value(self, node: ast.AST) -> object:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise OutOfSteps
        result = on_path(self.expression(node), self.library.path)
        for way in ways(result):
            if isinstance(way, Text) and "__global__" in way.chars:
                self.strings[way] = None
        return result

    def expression(self, node: ast.AST) -> object:
        library = self.library
        if isinstance(node, (ast.Constant, ast.JoinedStr)):
            return self.literal(node)
        if isinstance(node, ast.Name):
            holder = self.frame.scope.holder(node.id)
            return holder.names[node.id] if holder else External(node.id)
        if isinstance(node, ast.Call):
            return self.call_expression(node)
        if isinstance(node, ast.Lambda):
            return self.function(node)
        if isinstance(node, ast.IfExp):
            return self.branch(node.test, lambda: self.value(node.body), lambda: self.value(node.orelse))
        if isinstance(node, ast.BoolOp):
            return self.either(node.values, isinstance(node.op, ast.And))
        if isinstance(node, (ast.List, ast.Tuple)):
            items = self.sequence(node.elts)
            return Container(items) if isinstance(node, ast.List) else items
        if isinstance(node, ast.Dict):
            return Container(self.dictionary(node))
        if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            return Container(self.comprehension(node.elt, node.generators))
        if isinstance(node, ast.NamedExpr):
            self.assign(node.target, value := self.value(node.value))
            return value
        parts = [self.value(n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
        if isinstance(node, ast.expr):
            self.focus(node)
        if isinstance(node, ast.Attribute):
            return for_each_way(lambda v, _: self.attribute(v[0], node.attr), parts)
        if isinstance(node, ast.BinOp):
            return library.operate(node.op, *parts)
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return library.operate(node.ops[0], *parts)
        if isinstance(node, ast.UnaryOp):
            return library.compute(OPERATORS[type(node.op)], *parts)
        if isinstance(node, ast.Subscript):
            return self.item(*parts)
        return library.unknown(*parts)

    def literal(self, node: ast.Constant | ast.JoinedStr) -> object:
        code = self.frame.code
        if isinstance(node, ast.Constant):
            value = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
            return code.literal(node, value, code.parts(node)[0]) if isinstance(value, str) else value
        parts, pieces = code.parts(node), []
        for each in node.values:
            if isinstance(each, ast.Constant):
                pieces.append(code.literal(node, str(each.value), parts[0]))
            elif isinstance(each, ast.FormattedValue):
                origin = parts[0][-1] + 1 if parts[0] else code.origin(node)
                pieces.append(self.formatted(each, origin))
                parts = parts[1:] or [[]]
        return self.library.concatenate(pieces)

    def formatted(self, node: ast.FormattedValue, origin: int) -> Any:
        def fill(value: object, spec: Any) -> Text:
            conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
            template = "{" + conversion + (f":{spec.chars}" if spec else "") + "}"
            return Field(0, template, Text.made(" ", origin)).filled(value)

        value = self.value(node.value)
        spec = self.value(node.format_spec) if node.format_spec else None
        self.library.what = lambda: ast.unparse(node.value)
        return self.library.apply(fill, value, spec)

    def either(self, nodes: list[ast.expr], needs_all: bool) -> object:
        if len(nodes) == 1:
            return self.value(nodes[0])
        arms = (lambda: self.either(nodes[1:], needs_all), lambda: self.value(nodes[0]))
        return self.branch(nodes[0], *(arms if needs_all else arms[::-1]))

    def sequence(self, nodes: list[ast.expr]) -> object:
        groups = [
            self.value(each.value) if isinstance(each, ast.Starred) else (self.value(each),)
            for each in nodes
        ]
        return self.library.apply(lambda *known: sum(known, ()), *groups)

    def dictionary(self, node: ast.Dict) -> object:
        entries = []
        for key, value in zip(node.keys, map(self.value, node.values)):
            pair = lambda known, value=value: {plain(known): value}  # noqa: E731
            entries.append(self.library.apply(pair, self.value(key)) if key else value)
        return self.library.apply(lambda *known: {k: v for e in known for k, v in e.items()}, *entries)

    def comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> object:
        if not loops:
            return (self.value(element),)
        over = self.value(loops[0].iter)
        self.focus(loops[0].iter)
        items = self.library.apply(self.library.items, over)
        is_known = isinstance(items, tuple) and len(items) <= MOST_ROUNDS
        lost = self.library.unknown(items)
        self.frames.append(Frame(self.frame.code, Scope(self.frame.scope)))
        groups = []
        for item in items if isinstance(items, tuple) and is_known else [lost]:
            self.assign(loops[0].target, item)
            test = ast.BoolOp(ast.And(), [*loops[0].ifs, ast.Constant(True)])
            group = self.branch(test, lambda: self.comprehension(element, loops[1:]), tuple)
            groups.append(lost if isinstance(group, Choice) else group)
        self.frames.pop()
        return self.library.apply(lambda *known: sum(known, ()), *groups, () if is_known else lost)

    def attribute(self, of: object, name: str) -> object:
        if isinstance(of, External):
            return External(f"{of.name}.{name}")
        if isinstance(of, Scope):
            holder = of.holder(name)
            found = holder.names[name] if holder else self.library.unknown()
            return self.bound(found, of) if isinstance(found, Function) else found
        return Method(of, name)

    def call_expression(self, node: ast.Call) -> object:
        callee = self.value(node.func)
        given = self.sequence(node.args)
        keys: list[ast.expr | None] = []
        for each in node.keywords:
            keys.append(ast.copy_location(ast.Constant(each.arg), node.func) if each.arg else None)
        named = self.dictionary(ast.Dict(keys, [each.value for each in node.keywords]))

        def call(values: list[object], path: Path) -> object:
            function, listed, keywords = values
            known = dict(keywords) if isinstance(keywords, dict) else {"**": keywords}
            if not isinstance(listed, tuple):
                listed, known["**"] = (), listed
            self.focus(node)
            with self.along(path):
                return self.call(function, list(listed), known)

        return for_each_way(call, [callee, given, named])

    def call(self, callee: object, given: list[object], named: dict[str, object]) -> object:
        if isinstance(callee, Class):
            self.instances[callee] = made = Scope(callee)
            if callee.holder("__init__"):
                self.call(self.attribute(made, "__init__"), given, named)
            return made
        if isinstance(callee, Method) and isinstance(callee.function, Function):
            callee, given = callee.function, [callee.receiver, *given]
        if isinstance(callee, Function) and len(self.frames) < DEEPEST:
            return self.enter(callee, given, named)
        if isinstance(callee, Method) and isinstance(callee.function, str):
            if not isinstance(callee.receiver, Unknown):
                return self.library.method(callee.receiver, callee.function, given, named)
            given = [*given, callee.receiver]
        if isinstance(callee, External):
            if callee.name in ("locals", "vars", "globals") and not given:
                return dict((self.module if callee.name == "globals" else self.frame.scope).names)
            if self.compilers.call(callee.name, given, named):
                return self.library.unknown()
            if (result := self.library.function(callee.name, given, named)) is not NotImplemented:
                return result
        arguments = [*given, *named.values()]
        if callee != External("print"):
            self.escaped |= {each for each in texts_in(arguments) if isinstance(each, Text)}
        return Unknown(self.library.unknown().reason, kernels_in(arguments))

    def enter(self, function: Function, given: list[object], named: dict[str, object]) -> object:
        self.called.add(function.node)
        own = function.node.args
        ordered = [each.arg for each in own.posonlyargs + own.args]
        parameters = ordered + [each.arg for each in own.kwonlyargs]
        names: dict[str, object] = {name: Unknown(f"'{name}' is a parameter") for name in parameters}
        names.update({} if "**" in named else function.defaults)
        names.update(zip(ordered, given))
        names.update({name: named[name] for name in parameters if name in named})
        if own.vararg:
            names[own.vararg.arg] = tuple(given[len(ordered) :])
        if own.kwarg:
            names[own.kwarg.arg] = Container({k: v for k, v in named.items() if k not in names})
        self.frames.append(Frame(function.code, Scope(function.scope, names)))
        if isinstance(function.node, ast.Lambda):
            self.frame.result = self.value(function.node.body)
        else:
            self.block(function.node.body)
        result = self.frames.pop().result
        return for_each_way(lambda v, _: None if v[0] is NO_RESULT else v[0], [result])
