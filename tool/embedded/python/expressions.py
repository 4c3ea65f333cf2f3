"""The values of expressions."""

from __future__ import annotations

import ast
from typing import Any

from calls import Calls
from formatting import Field
from library import OPERATORS
from machine import MOST_ROUNDS, Frame, OutOfSteps
from text import Text
from values import (
    Choice,
    Container,
    External,
    Path,
    Scope,
    for_each_way,
    on_path,
    plain,
    ways,
)


class Expressions(Calls):
    def value(self, node: ast.AST) -> object:
        self.steps += 1
        if self.steps > self.most_steps:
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
            return self.branch(
                node.test, lambda: self.value(node.body), lambda: self.value(node.orelse)
            )
        if isinstance(node, ast.BoolOp):
            return self.either(node.values, isinstance(node.op, ast.And))
        if isinstance(node, (ast.List, ast.Tuple)):
            items = self.sequence(node.elts)
            return Container(items) if isinstance(node, ast.List) else items
        if isinstance(node, ast.Dict):
            return Container(self.dictionary(node))
        if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            return Container(self.comprehension(node.elt, node.generators))
        if isinstance(node, ast.DictComp):
            pairs = self.comprehension(ast.Tuple([node.key, node.value]), node.generators)
            return Container(library.apply(lambda own: {plain(k): v for k, v in own}, pairs))
        if isinstance(node, (ast.Yield, ast.YieldFrom)) and node.value:
            method = "append" if isinstance(node, ast.Yield) else "extend"
            return library.method(self.frame.yielded, method, [self.value(node.value)], {})
        if isinstance(node, ast.Slice):
            ends = [each and self.value(each) for each in (node.lower, node.upper, node.step)]
            return library.apply(lambda *known: slice(*map(plain, known)), *ends)
        if isinstance(node, ast.NamedExpr):
            self.assign(node.target, value := self.value(node.value))
            return value
        parts = [self.value(n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
        if isinstance(node, ast.expr):
            self.focus(node)
        if isinstance(node, ast.Attribute):
            return for_each_way(lambda v, _: self.objects.attribute(v[0], node.attr), parts)
        if isinstance(node, ast.BinOp):
            return library.operate(node.op, *parts)
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return library.operate(node.ops[0], *parts)
        if isinstance(node, ast.UnaryOp):
            return library.compute(OPERATORS[type(node.op)], *parts)
        if isinstance(node, ast.Subscript):
            return self.library.item(*parts)
        return library.unknown(*parts)

    def literal(self, node: ast.Constant | ast.JoinedStr) -> object:
        code = self.frame.code
        if isinstance(node, ast.Constant):
            value = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
            return (
                code.literal(node, value, code.parts(node)[0]) if isinstance(value, str) else value
            )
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
        return self.library.apply(
            lambda *known: {k: v for e in known for k, v in e.items()}, *entries
        )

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
