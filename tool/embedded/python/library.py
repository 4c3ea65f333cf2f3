"""Operators, built-in functions and methods, on values that may be unknown in part."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from formatting import BRACES, DOLLAR, PERCENT, Field, pieces_of
from text import Text
from values import (
    MOST_ITEMS,
    Container,
    Path,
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
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
PURE_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{each.__name__: each for each in (abs, max, min, repr, round, sorted, sum)},
    **{"bool": bool, "float": float, "int": int, "range": range},
    **{f"math.{each.__name__}": each for each in (math.ceil, math.floor, math.log2, math.sqrt)},
}
PURE_METHODS = ("bit_length", "capitalize", "endswith", "lower", "split", "startswith", "upper")
CHANGING_METHODS = ("append", "extend", "insert", "update", "pop", "remove", "clear", "setdefault")
REFUSALS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)


@dataclass(frozen=True)
class Template:
    text: Text


class Library:
    def __init__(self) -> None:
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
        self.absorbed |= {each for each in texts_in(values) if isinstance(each, Text)}
        for each in texts_in([result]):
            if isinstance(each, Unknown):
                self.spoiled.update(dict.fromkeys(each.kernels, each.reason))
            else:
                self.absorbed.discard(each)
        return result

    def compute(self, work: Callable[..., object], *values: object) -> object:
        return self.apply(lambda *known: wrapped(work(*map(plain, known)), self.origin), *values)

    def concatenate(self, pieces: Iterable[object]) -> object:
        def join(*known: Any) -> Text:
            return Text.joined(known)

        return self.derive(join, *pieces)

    def fill(self, text: Text, syntax: str, values: Mapping[Any, object], all: bool = True) -> object:
        def filled(piece: Text | Field) -> object:
            if isinstance(piece, Field) and (all or piece.key in values):
                return self.apply(piece.filled, values[piece.key])
            return piece.source if isinstance(piece, Field) else piece

        return self.concatenate([filled(piece) for piece in pieces_of(text, syntax)])

    def operate(self, operation: ast.AST, left: object, right: object) -> object:
        def work(a: Any, b: Any) -> object:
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
        if name == "dict":
            return self.apply(lambda first=(): Container({**dict(first), **named}), *given)
        others: dict[str, Callable[..., object]] = {
            "str": Field(0, "{}", Text.made(" ", self.origin)).filled,
            "len": lambda items: len(items.chars if isinstance(items, Text) else items),
            "list": lambda items=(): Container(self.items(items)),
            "tuple": self.items,
            "enumerate": lambda items, start=0: tuple(enumerate(self.items(items), start)),
            "zip": lambda *lists: tuple(zip(*map(self.items, lists))),
            "string.Template": Template,
        }
        return self.apply(others[name], *given) if name in others and not named else NotImplemented

    def items(self, value: object) -> tuple[object, ...]:
        if isinstance(value, dict):
            return tuple(wrapped(key, self.origin) for key in value)
        if not isinstance(value, tuple):
            raise TypeError
        return value

    def method(self, of: object, name: str, given: list[object], named: dict[str, object]) -> object:
        def change(old: Any, *known: Any) -> object:
            if name == "update":
                return {**old, **dict(*known), **named}
            if name not in ("append", "extend") or len(old) >= MOST_ITEMS:
                raise TypeError
            return old + (tuple(given) if name == "append" else self.items(*known))

        if isinstance(of, Container) and name in CHANGING_METHODS:
            of.contents = changed(of.contents, self.apply(change, of, *given), self.path)
            return self.unknown()

        def work(own: Any, *known: Any) -> object:
            if isinstance(own, Template) and name in ("substitute", "safe_substitute"):
                self.absorbed.add(own.text)
                return self.fill(own.text, DOLLAR, dict(*known, **named), name == "substitute")
            if isinstance(own, dict):
                return self.of_dictionary(own, name, *known)
            if isinstance(own, Text) and name == "format":
                return self.fill(own, BRACES, {**dict(enumerate(given)), **named})
            return self.of_text(own, name, *known)

        if name == "format":
            return self.derive(work, of)
        builds = name not in ("get", "items", "keys", "values", "startswith", "endswith")
        return (self.derive if builds else self.apply)(work, of, *given)

    def of_dictionary(self, own: dict[object, object], name: str, *known: object) -> object:
        if name == "get":
            return own.get(plain(known[0]), known[1] if known[1:] else None)
        keys, values = self.items(own), tuple(own.values())
        views = {"keys": keys, "values": values, "items": tuple(zip(keys, values))}
        return Container(own) if name == "copy" else views[name]

    def of_text(self, own: Any, name: str, *known: Any) -> object:
        if name in PURE_METHODS and not kernels_in([own]):
            return wrapped(getattr(plain(own), name)(*map(plain, known)), self.origin)
        chars: str = own.chars
        if name in ("encode", "decode"):
            return own
        if name == "format_map":
            return self.fill(own, BRACES, dict(*known))
        if name == "join":
            return self.concatenate([p for item in self.items(*known) for p in (own, item)][1:])
        if name == "replace":
            old, new = known
            pieces = own.cut(re.escape(old.chars))
            return Text.joined(each if isinstance(each, Text) else new for each in pieces)
        if name in ("strip", "lstrip", "rstrip"):
            blanks = [each.chars for each in known]
            start = 0 if name == "rstrip" else len(chars) - len(chars.lstrip(*blanks))
            return own[start : len(chars if name == "lstrip" else chars.rstrip(*blanks))]
        raise TypeError
