"""Follows a module's statements, and with them its strings to the compilers."""

from __future__ import annotations

import ast
from typing import Any

from expressions import Expressions
from literals import Code
from machine import MOST_ROUNDS, NO_RESULT, Frame
from methods import CHANGING
from values import (
    IN_LOOP,
    Class,
    Container,
    External,
    Function,
    Unknown,
    changed,
    for_each_way,
    kernels_in,
    ways,
)


def as_tests(match: Any) -> list[ast.stmt]:
    """A `match` as a chain of `if`. A pattern that is no plain value is a test out of sight."""

    def test_of(pattern: Any) -> ast.expr:
        kind = type(pattern).__name__
        if kind == "MatchValue":
            test: ast.expr = ast.Compare(match.subject, [ast.Eq()], [pattern.value])
        elif kind == "MatchOr":
            test = ast.BoolOp(ast.Or(), [test_of(each) for each in pattern.patterns])
        elif kind == "MatchAs" and not pattern.pattern:
            test = ast.Constant(True)
        else:
            test = ast.Name(ast.dump(pattern), ast.Load())
        return ast.copy_location(test, pattern)

    chain: list[ast.stmt] = []
    for case in reversed(match.cases):
        tests = [test_of(case.pattern), *filter(None, [case.guard])]
        chain = [ast.If(ast.BoolOp(ast.And(), tests), case.body, chain)]
    return chain


class Interpreter(Expressions):
    def run(self, code: Code, tree: ast.Module) -> None:
        self.frames = [Frame(code, self.module)]
        self.relevance.read(tree)
        self.block(tree.body)

    def block(self, statements: list[ast.stmt]) -> bool:
        """True if it never gets to its end."""
        return any(self.statement(each) for each in statements)

    def statement(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.If):
            ends = self.branch(
                node.test, lambda: self.block(node.body), lambda: self.block(node.orelse)
            )
            return all(way is True for way in ways(ends))
        if isinstance(node, ast.Return):
            result = self.value(node.value) if node.value else None
            old = self.frame.result
            first = for_each_way(lambda v, _: result if v[0] is NO_RESULT else v[0], [old])
            self.frame.result = changed(old, first, self.library.path)
            return True
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            if isinstance(node, ast.AnnAssign) and isinstance(self.frame.scope, Class):
                self.frame.scope.fields.append(ast.unparse(node.target))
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
            function: object = self.function(node)
            for decorator in reversed([self.value(each) for each in node.decorator_list]):
                # One from elsewhere is taken to leave what the function gives as it is.
                if isinstance(decorator, Function):
                    function = self.call(decorator, [function], {})
            self.bind(node.name, function)
        elif type(node).__name__ == "Match":
            return self.block(as_tests(node))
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
                elif isinstance(child, ast.stmt):
                    self.statement(child)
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
            with self.along({f"{IN_LOOP}{id(node)}": True}):
                self.block(node.body)
            self.forget(inner)
        self.block(node.orelse)

    def forget(self, nodes: list[ast.AST]) -> None:
        for node in nodes:
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if isinstance(node, ast.Attribute) and node.attr in CHANGING:
                node = node.value
            elif not is_stored:
                continue
            elif isinstance(node, ast.Subscript):
                node = node.value
            if isinstance(node, (ast.Name, ast.Attribute)):
                lost = Unknown("a loop builds it", kernels_in([self.value(node)]))
                self.library.spoiled.update(dict.fromkeys(lost.kernels, lost.reason))
                self.assign(node, lost)

    def define_class(self, node: ast.ClassDef) -> Class:
        bases = [self.value(base) for base in node.bases]
        made = Class(self.frame.scope)
        for base in reversed(bases):
            if isinstance(base, Class):
                made.names.update(base.names)
                made.fields += base.fields
        self.frames.append(Frame(self.frame.code, made))
        self.block(node.body)
        self.frames.pop()
        self.objects.complete(made, bases)
        return made
