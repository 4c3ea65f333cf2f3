"""Operators, built-in functions and methods, on values that may be unknown in part."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import methods
from formatting import BRACES, DOLLAR, JINJA, PERCENT, Field, pieces_of
from text import Text
from values import (
    MOST_ITEMS,
    Container,
    Path,
    Scope,
    Unknown,
    changed,
    for_each_way,
    kernels_in,
    on_path,
    plain,
    texts_in,
    wrapped,
)

OPERATORS: dict[type[ast.AST], Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: base ** (power if power < 128 else None),
    ast.LShift: lambda bits, count: bits << (count if count < 128 else None),
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
PURE_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{each.__name__: each for each in (abs, max, min, repr, round, sorted, sum)},
    **{"bool": bool, "float": float, "int": int, "range": range},
    **{f"math.{each.__name__}": each for each in (math.ceil, math.floor, math.log2, math.sqrt)},
}
REFUSALS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError, re.error)


@dataclass(frozen=True)
class Template:
    text: Text
    syntax: str


class Library:
    def __init__(self, attribute: Callable[[object, str], object]) -> None:
        self.attribute = attribute
        self.path: Path = {}
        # Of the expression in hand.
        self.origin = 0
        self.what: Callable[[], str] = str
        # The strings with kernels that have become part of others, and why some could not.
        self.absorbed: set[Text] = set()
        self.spoiled: dict[int, str] = {}

    def contents(self, value: object) -> object:
        def open_one(values: list[object], _: Path) -> object:
            return values[0].contents if isinstance(values[0], Container) else values[0]

        return on_path(for_each_way(open_one, [on_path(value, self.path)]), self.path)

    def unknown(self, *values: object) -> Unknown:
        reasons = (each.reason for each in texts_in(values) if isinstance(each, Unknown))
        return Unknown(next(reasons, f"'{self.what()}' is not a constant"), kernels_in(values))

    def apply(self, work: Callable[..., object], *values: object) -> object:
        """For each way. It is unknown wherever Python would raise, or `work` lacks a value."""

        def attempt(known: list[object], path: Path) -> object:
            outer, self.path = self.path, {**self.path, **path}
            try:
                return work(*known)
            except REFUSALS:
                return self.unknown(*known)
            finally:
                self.path = outer

        return for_each_way(attempt, [self.contents(value) for value in values])

    def derive(self, work: Callable[..., object], *values: object) -> object:
        """The same, for a string that takes the place of those it is made from."""
        result = self.apply(work, *values)
        texts = {each for each in texts_in(values) if isinstance(each, Text)}
        self.absorbed |= texts
        for each in texts_in([result]):
            if isinstance(each, Unknown):
                self.spoiled.update(dict.fromkeys(each.kernels & kernels_in(texts), each.reason))
            else:
                self.absorbed.discard(each)
        return result

    def compute(self, work: Callable[..., object], *values: object) -> object:
        return self.apply(lambda *known: wrapped(work(*map(plain, known)), self.origin), *values)

    def concatenate(self, pieces: Iterable[object]) -> object:
        def join(*known: Any) -> Text:
            return Text.joined(known)

        return self.derive(join, *pieces)

    def fill(
        self, text: Text, syntax: str, values: Mapping[Any, object], all: bool = True
    ) -> object:
        def filled(piece: Text | Field) -> object:
            if isinstance(piece, Field) and (all or piece.key in values):
                value = values[piece.key]
                for step in piece.steps:
                    value = self.apply(self.follow, value, Text.made(step, self.origin))
                return self.apply(piece.filled, value)
            return piece.source if isinstance(piece, Field) else piece

        return self.concatenate([filled(piece) for piece in pieces_of(text, syntax)])

    def follow(self, of: Any, step: Text) -> object:
        key = step.chars.strip(".[]")
        if step.chars[0] == "." and not isinstance(of, dict):
            return self.attribute(of, key)
        return of[int(key) if key.isdigit() else key]

    def item(self, of: object, key: object) -> object:
        def look_up(items: Any, known: Any) -> object:
            if isinstance(items, Text):
                return items[known if isinstance(known, slice) else slice(known, known + 1 or None)]
            return Container(items[known]) if isinstance(known, slice) else items[plain(known)]

        return (self.derive if isinstance(of, Text) else self.apply)(look_up, of, key)

    def operate(self, operation: ast.AST, left: object, right: object) -> object:
        def work(a: Any, b: Any) -> object:
            if isinstance(a, Scope) and isinstance(b, Scope) and [*a.names] == ["name", "value"]:
                return OPERATORS[type(operation)](a, b)
            if isinstance(operation, (ast.Is, ast.IsNot)):
                if plain(b) is not None or isinstance(a, Unknown):
                    raise TypeError
                return (a is None) == isinstance(operation, ast.Is)
            if isinstance(operation, ast.Add) and isinstance(a, tuple) and len(a) < MOST_ITEMS:
                return Container(a + b)
            if isinstance(operation, ast.Add) and isinstance(a, Text):
                return Text.joined([a, b])
            if isinstance(operation, ast.Mod) and isinstance(a, Text):
                listed = dict(enumerate(b if isinstance(b, tuple) else [b]))
                return self.fill(a, PERCENT, b if isinstance(b, dict) else listed)
            if isinstance(operation, ast.Mult) and not {type(a), type(b)} <= {int, float, bool}:
                count = a if isinstance(a, int) else b
                if count > MOST_ITEMS:
                    raise OverflowError
            return wrapped(OPERATORS[type(operation)](plain(a), plain(b)), self.origin)

        builds = isinstance(operation, (ast.Add, ast.Mod)) and not isinstance(left, Container)
        return (self.derive if builds else self.apply)(work, left, right)

    def function(self, name: str, given: list[object], named: dict[str, object]) -> object:
        """NotImplemented for one that is not known."""
        if name in PURE_FUNCTIONS and not named:
            return self.compute(PURE_FUNCTIONS[name], *given)
        if name in ("textwrap.dedent", "inspect.cleandoc"):
            return self.derive(Text.dedented, *given)
        if name == "textwrap.indent":
            return self.derive(self.indented, *given)
        if name == "dict":
            return self.apply(lambda first=(): Container({**dict(first), **named}), *given)
        if name == "enumerate":
            given, named = [*given, *named.values()], {}
        if name == "re.compile":
            return self.apply(
                lambda text, flags=0: re.compile(text.chars, flags), *given, *named.values()
            )
        others: dict[str, Callable[..., object]] = {
            "str": Field(0, "{}", Text.made(" ", self.origin)).filled,
            "len": lambda items: len(items.chars if isinstance(items, Text) else items),
            "list": lambda items=(): Container(self.items(items)),
            "tuple": self.items,
            "reversed": lambda items: self.items(items)[::-1],
            "enumerate": lambda items, start=0: tuple(enumerate(self.items(items), start)),
            "zip": lambda *lists: tuple(zip(*map(self.items, lists))),
            "string.Template": lambda text: Template(text, DOLLAR),
            "jinja2.Template": lambda text: Template(text, JINJA),
        }
        return self.apply(others[name], *given) if name in others and not named else NotImplemented

    @staticmethod
    def indented(text: Text, margin: Text) -> Text:
        return text.replaced(r"(?m)^(?=.*\S)", lambda _: margin)

    def items(self, value: object) -> tuple[object, ...]:
        return methods.items_of(value, self.origin)

    def join(self, separator: Text, items: object) -> object:
        return self.concatenate([p for item in self.items(items) for p in (separator, item)][1:])

    def method(
        self, of: object, name: str, given: list[object], named: dict[str, object]
    ) -> object:
        def change(old: object, *known: object) -> object:
            # What is stored stays the object that it is.
            own = list(known) if name in ("extend", "update") else [*known[:-1], *given[-1:]]
            return methods.after_change(old, name, own, named)

        if isinstance(of, Container) and name in methods.CHANGING:
            of.contents = changed(of.contents, self.apply(change, of, *given), self.path)
            if name != "setdefault":
                return self.unknown()

        def work(own: Any, *known: Any) -> object:
            if isinstance(own, tuple) and name == "group":
                return own[known[0] if known else 0]
            if isinstance(own, Template) and name in ("substitute", "safe_substitute", "render"):
                self.absorbed.add(own.text)
                values = dict(*known, **named)
                return self.fill(own.text, own.syntax, values, name != "safe_substitute")
            if isinstance(own, dict):
                return methods.of_dictionary(own, name, list(known), self.origin)
            if name == "format":
                return self.fill(own, BRACES, {**dict(enumerate(given)), **named})
            if name == "format_map":
                return self.fill(own, BRACES, dict(*known))
            if name == "join":
                return self.join(own, *known)
            return methods.of_text(own, name, [*known, *named.values()], self.origin)

        if name == "format":
            return self.derive(work, of)
        builds = not isinstance(of, Container) and name not in methods.ASKING
        return (self.derive if builds else self.apply)(work, of, *given)

    def substitute(self, arguments: list[object], call: Callable[[object], object]) -> object:
        """`re.sub`. A function is given each match as a tuple of its groups."""

        def work(pattern: Any, new: object, text: Text, count: int = 0, flags: int = 0) -> Text:
            def change(match: re.Match[str]) -> Text:
                if isinstance(new, Text):
                    origin = text.origins[min(match.start(), len(text.chars) - 1)]
                    chars = match.expand(new.chars)
                    return new if chars == new.chars else Text.made(chars, origin)
                groups = tuple(text[slice(*match.span(at))] for at in range(match.re.groups + 1))
                return Text.joined([call(groups)])  # type: ignore[list-item]

            own = re.compile(pattern.chars, flags) if isinstance(pattern, Text) else pattern
            return text.replaced(own, change, count or -1)

        return self.derive(work, *arguments)
