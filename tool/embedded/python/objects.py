"""Classes and their objects, with the standard library's records and enumerations."""

from __future__ import annotations

import re
from collections.abc import Callable

from library import Library
from text import Text
from values import Class, Container, External, Function, Method, Scope, on_path, plain

Call = Callable[[object, list[object], dict[str, object]], object]


class Objects:
    def __init__(self, library: Library, call: Call) -> None:
        self.library = library
        self.call = call
        # The latest of each class.
        self.instances: dict[Class, Scope] = {}

    def complete(self, made: Class, bases: list[object]) -> None:
        """After its body has run."""
        made.outer = None
        if any(isinstance(base, External) and base.name.endswith("Enum") for base in bases):
            for name, value in made.names.items():
                if not isinstance(value, Function):
                    own = {"name": Text.made(name, self.library.origin), "value": value}
                    made.names[name] = Scope(made, own)

    def make(self, of: Class, given: list[object], named: dict[str, object]) -> Scope:
        self.instances[of] = made = Scope(of)
        if not of.holder("__init__"):
            lost = dict.fromkeys(of.fields, named["**"]) if "**" in named else {}
            made.names = {**lost, **dict(zip(of.fields, given)), **named}
            given, named = [], {}
        for method in "__init__", "__post_init__":
            if of.holder(method):
                self.call(self.attribute(made, method), given, named)
        return made

    @staticmethod
    def bound(function: Function, receiver: Scope | None) -> object:
        takes_it = not isinstance(receiver, Class) or function.is_decorated("classmethod")
        if receiver and function.owner and takes_it and not function.is_decorated("staticmethod"):
            return Method(receiver, function)
        return function

    def attribute(self, of: object, name: str) -> object:
        if of == External("re") and name in re.RegexFlag.__members__:
            return int(re.RegexFlag[name])
        if isinstance(of, External):
            return External(f"{of.name}.{name}")
        if isinstance(of, Function) and name == "__name__":
            return Text.made(getattr(of.node, "name", ""), self.library.origin)
        if not isinstance(of, Scope):
            return Method(of, name)
        holder = of.holder(name)
        if not holder:
            return Method(of, name) if name in ("_asdict", "_replace") else self.library.unknown()
        found = on_path(holder.names[name], self.library.path)
        if not isinstance(found, Function):
            return found
        method = self.bound(found, of)
        is_property = found.is_decorated("property") or found.is_decorated("cached_property")
        return self.call(method, [], {}) if is_property else method

    def function(self, name: str, given: list[object], named: dict[str, object]) -> object:
        """NotImplemented for one that is not known."""
        first = given[0] if given else None
        if "**" in named:
            return NotImplemented
        if name in ("types.SimpleNamespace", "argparse.Namespace"):
            return Scope(None, named)
        if name == "collections.namedtuple":
            return self.library.apply(self.named_tuple, *given[1:])
        if name in ("dataclasses.replace", "_replace") and isinstance(first, Scope):
            return Scope(first.outer, {**first.names, **named})
        if name in ("dataclasses.asdict", "_asdict", "vars") and isinstance(first, Scope):
            keys = [*getattr(first.outer, "fields", ()), *first.names]
            return Container({key: self.attribute(first, key) for key in keys})
        return NotImplemented

    @staticmethod
    def named_tuple(fields: object) -> Class:
        names = plain(fields)
        listed = names if isinstance(names, tuple) else str(names).replace(",", " ").split()
        return Class(None, {}, list(listed))
