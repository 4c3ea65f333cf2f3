"""What a Python expression may stand for, when nothing is run."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from literals import Code
from text import Text

MOST_ITEMS = 1024
MOST_WAYS = 32

# The outcomes of the tests that could not be worked out, by their text.
Path = dict[str, bool]
# Begins the test for being within a loop whose rounds are not counted.
IN_LOOP = "loop "


@dataclass(frozen=True)
class Unknown:
    reason: str
    # The origins of the kernels that went into it.
    kernels: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Choice:
    test: str
    if_true: object
    if_false: object


@dataclass(frozen=True)
class External:
    """A name that is imported or built in."""

    name: str


@dataclass(eq=False)
class Container:
    """A list or a dictionary. A change replaces its tuple or `dict`, perhaps by a choice."""

    contents: object


@dataclass(eq=False)
class Scope:
    """The names of a module, a call, a class or an object."""

    outer: Scope | None
    names: dict[str, object] = field(default_factory=dict)

    def holder(self, name: str) -> Scope | None:
        return self if name in self.names else self.outer and self.outer.holder(name)


@dataclass(eq=False)
class Class(Scope):
    # The annotated names, which a record's constructor takes.
    fields: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    code: Code
    scope: Scope
    defaults: dict[str, object]
    owner: Class | None

    def is_decorated(self, name: str) -> bool:
        decorators = getattr(self.node, "decorator_list", [])
        return any(getattr(each, "id", getattr(each, "attr", "")) == name for each in decorators)


@dataclass(frozen=True)
class Partial:
    function: object
    given: list[object]
    named: dict[str, object]


@dataclass(frozen=True)
class Method:
    receiver: object
    function: Function | str


def on_path(value: object, path: Path) -> object:
    if not path or not isinstance(value, Choice):
        return value
    if value.test in path:
        return on_path(value.if_true if path[value.test] else value.if_false, path)
    return Choice(value.test, on_path(value.if_true, path), on_path(value.if_false, path))


def ways(value: object) -> list[object]:
    return ways(value.if_true) + ways(value.if_false) if isinstance(value, Choice) else [value]


def choose(test: str, if_true: object, if_false: object) -> object:
    if_true, if_false = on_path(if_true, {test: True}), on_path(if_false, {test: False})
    if if_true is if_false:
        return if_true
    if isinstance(if_true, Unknown) and isinstance(if_false, Unknown):
        return Unknown(if_true.reason, if_true.kernels | if_false.kernels)
    choice = Choice(test, if_true, if_false)
    if len(ways(choice)) > MOST_WAYS:
        return Unknown("it depends on too many conditions", kernels_in([choice]))
    return choice


def changed(old: object, new: object, path: Path) -> object:
    """`new` on the path, and `old` off it."""
    for test, outcome in path.items():
        new = choose(test, new, old) if outcome else choose(test, old, new)
    return new


def for_each_way(work: Callable[[list[object], Path], object], values: list[object]) -> object:
    """Takes the values apart until none is a choice."""

    def split(values: list[object], path: Path) -> object:
        choice = next((each for each in values if isinstance(each, Choice)), None)
        if choice is None:
            return work(values, path)
        if choice.test.startswith(IN_LOOP):
            lost = Unknown("a loop builds it", kernels_in([choice]))
            return split([lost if each is choice else each for each in values], path)
        if len(path) == 8:
            return Unknown("it depends on too many conditions", kernels_in(values))
        paths = ({**path, choice.test: outcome} for outcome in (True, False))
        return choose(choice.test, *(split([on_path(v, p) for v in values], p) for p in paths))

    return split(values, {})


def texts_in(values: Iterable[object], depth: int = 6) -> Iterable[Text | Unknown]:
    for value in values:
        for way in ways(value.contents if isinstance(value, Container) else value):
            if isinstance(way, (Text, Unknown)):
                yield way
            elif depth and isinstance(way, (tuple, dict, Container)):
                inner = way.values() if isinstance(way, dict) else way
                yield from texts_in([inner] if isinstance(inner, Container) else inner, depth - 1)


def kernels_in(values: Iterable[object]) -> frozenset[int]:
    return frozenset().union(
        *(each.kernels() if isinstance(each, Text) else each.kernels for each in texts_in(values))
    )


def plain(value: object) -> object:
    """As Python would have it. Raises TypeError unless all of it is known."""
    if isinstance(value, Text):
        return value.chars
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if value is None or isinstance(value, (int, float)):
        return value
    raise TypeError


def wrapped(value: object, origin: int) -> object:
    """The opposite."""
    if isinstance(value, str):
        return Text.made(value, origin)
    if isinstance(value, (tuple, list, range)) and len(value) <= MOST_ITEMS:
        return tuple(wrapped(item, origin) for item in value)
    if value is None or (isinstance(value, (int, float)) and abs(value) < 1 << 128):
        return value
    raise OverflowError
