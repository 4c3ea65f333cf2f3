"""Calls of the module's own functions, of libraries and of what is out of sight."""

from __future__ import annotations

import ast
import re

from machine import NO_RESULT, Frame, Machine, OutOfSteps
from text import Text
from values import (
    Class,
    Container,
    External,
    Function,
    Method,
    Partial,
    Scope,
    Unknown,
    for_each_way,
    kernels_in,
    texts_in,
)

DEEPEST = 12
# For a function that can at most work out a size or a piece of text.
STEPS_OF_HELPER = 5000


class Calls(Machine):
    def call(self, callee: object, given: list[object], named: dict[str, object]) -> object:
        if isinstance(callee, Partial):
            return self.call(callee.function, callee.given + given, {**callee.named, **named})
        if isinstance(callee, Class):
            return self.objects.make(callee, given, named)
        if isinstance(callee, Method) and isinstance(callee.function, Function):
            given, callee = [callee.receiver, *given], callee.function
        if isinstance(callee, Function) and len(self.frames) < DEEPEST:
            if self.relevance.covers(callee.node):
                return self.enter(callee, given, named)
            return self.enter_helper(callee, given, named)
        if isinstance(callee, Method) and isinstance(callee.function, str):
            receiver, name = callee.receiver, callee.function
            if not isinstance(receiver, (Unknown, Scope, re.Pattern)):
                return self.library.method(receiver, name, given, named)
            name = f"re.{name}" if isinstance(receiver, re.Pattern) else name
            callee = receiver if isinstance(receiver, Unknown) else External(name)
            given = [receiver, *given]
        if isinstance(callee, External):
            result = self.call_library(callee.name, given, named)
            if result is not NotImplemented:
                return result
        arguments = [*given, *named.values()]
        if callee != External("print"):
            self.escaped |= {each for each in texts_in(arguments) if isinstance(each, Text)}
        return Unknown(self.library.unknown().reason, kernels_in(arguments))

    def call_library(self, name: str, given: list[object], named: dict[str, object]) -> object:
        if name in ("locals", "vars", "globals") and not given:
            return dict((self.module if name == "globals" else self.frame.scope).names)
        if name == "functools.partial" and given:
            return Partial(given[0], given[1:], named)
        if name == "re.sub" and len(given) == 3:
            arguments = [*given, named.get("count", 0), named.get("flags", 0)]
            return self.library.substitute(
                arguments, lambda match: self.call(given[1], [match], {})
            )
        if self.compilers.call(name, given, named):
            return self.library.unknown()
        result = self.objects.function(name, given, named)
        return self.library.function(name, given, named) if result is NotImplemented else result

    def enter_helper(
        self, function: Function, given: list[object], named: dict[str, object]
    ) -> object:
        limit, depth, lost = self.most_steps, len(self.frames), self.library.unknown()
        self.most_steps = min(limit, self.steps + STEPS_OF_HELPER)
        try:
            return self.enter(function, given, named)
        except OutOfSteps:
            if self.steps > limit or self.steps <= self.most_steps:
                raise
            del self.frames[depth:]
            # It may have left them half changed.
            touched = [*given, *named.values()]
            for word in self.relevance.mentioned_in(function.node):
                if holder := function.scope.holder(word):
                    touched.append(holder.names[word])
            for each in touched:
                if isinstance(each, Container):
                    each.contents = Unknown(lost.reason, kernels_in([each]))
                elif type(each) is Scope:
                    each.names = dict.fromkeys(each.names, lost)
            return Unknown(lost.reason, kernels_in(touched))
        finally:
            self.most_steps = limit

    def enter(self, function: Function, given: list[object], named: dict[str, object]) -> object:
        self.called.add(function.node)
        own = function.node.args
        ordered = [each.arg for each in own.posonlyargs + own.args]
        parameters = ordered + [each.arg for each in own.kwonlyargs]
        names: dict[str, object] = {
            name: Unknown(f"'{name}' is a parameter") for name in parameters
        }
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
        ended = self.frames.pop()
        if ended.yielded.contents != ():
            return ended.yielded
        return for_each_way(lambda v, _: None if v[0] is NO_RESULT else v[0], [ended.result])

    def run_uncalled(self) -> None:
        """Callers may be in other files. Those of this one get their turn first."""
        while self.uncalled:
            functions = [each for each in self.uncalled if self.relevance.covers(each.node)]
            mentioned = set().union(*(self.relevance.mentioned_in(each.node) for each in functions))
            self.uncalled = []
            for function in sorted(
                functions, key=lambda f: getattr(f.node, "name", "") in mentioned
            ):
                if function.owner and function.owner not in self.objects.instances:
                    self.call(function.owner, [], {})
                if function.node not in self.called:
                    own = self.objects.instances[function.owner] if function.owner else None
                    self.call(self.objects.bound(function, own), [], {})
