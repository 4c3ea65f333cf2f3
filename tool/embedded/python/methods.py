"""The methods of strings, lists and dictionaries. They raise where Python would, or do not know."""

from __future__ import annotations

import re
from typing import Any

from text import Text
from values import MOST_ITEMS, Container, kernels_in, plain, wrapped

CHANGING = {"append", "extend", "insert", "update", "setdefault", "sort", "reverse"}
CHANGING |= {"pop", "popitem", "remove", "clear"}
ASKING = ("bit_length", "count", "endswith", "find", "index", "rfind", "rindex", "startswith")


def items_of(value: object, origin: int) -> tuple[object, ...]:
    if isinstance(value, dict):
        return tuple(wrapped(key, origin) for key in value)
    if not isinstance(value, tuple):
        raise TypeError
    return value


def after_change(old: Any, name: str, known: list[Any], named: dict[str, object]) -> object:
    if len(old) >= MOST_ITEMS:
        raise OverflowError
    if name == "update":
        return {**old, **dict(*known), **named}
    if name == "setdefault":
        return {**old, plain(known[0]): old.get(plain(known[0]), known[1])}
    if name == "insert":
        return (*old[: known[0]], known[1], *old[known[0] :])
    return old + {"append": tuple(known), "extend": known[0]}[name]


def of_dictionary(own: dict[object, object], name: str, known: list[Any], origin: int) -> object:
    if name in ("get", "setdefault"):
        return own.get(plain(known[0]), known[1] if known[1:] else None)
    keys, values = items_of(own, origin), tuple(own.values())
    views = {"keys": keys, "values": values, "items": tuple(zip(keys, values))}
    return Container(own) if name == "copy" else views[name]


def of_text(own: Any, name: str, known: list[Any], origin: int) -> object:
    if name in ASKING or (name in ("capitalize", "lower", "upper") and not kernels_in([own])):
        return wrapped(getattr(plain(own), name)(*map(plain, known)), origin)
    if name in ("encode", "decode", "expandtabs") and isinstance(own, Text):
        return own
    if name == "replace":
        return own.replaced(re.escape(known[0].chars), lambda _: known[1], *known[2:])
    if name in ("strip", "lstrip", "rstrip", "removeprefix", "removesuffix"):
        rest = getattr(own.chars, name)(*map(plain, known))
        return own.pieces([rest], from_end=name in ("lstrip", "removeprefix"))[0]
    if name in ("split", "splitlines", "partition", "rpartition"):
        return Container(tuple(own.pieces(getattr(own.chars, name)(*map(plain, known)))))
    raise TypeError
