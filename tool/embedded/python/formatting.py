"""Takes the templates of `%`, `str.format`, `string.Template` and Jinja apart."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from text import Text
from values import plain

PERCENT = r"%(?:\((\w*)\))?([-#0 +]*\d*(?:\.\d*)?[hlL]?.)"
BRACES = r"\{\{|\}\}|\{([^{}!:]*)(!\w)?(:[^{}]*)?\}|[{}]"
DOLLAR = r"\$\$|\$([a-zA-Z_]\w*)|\$\{([a-zA-Z_]\w*)\}"
JINJA = r"\{\{\s*([\w.]+)\s*\}\}|\{[{%#]"


@dataclass(frozen=True)
class Field:
    key: str | int
    # Of this one value, for `%` if it begins with that, and else for `str.format`.
    template: str
    source: Text
    # Such as ".size" or "[2]", to be looked up in the value.
    steps: tuple[str, ...] = ()

    def filled(self, value: object) -> Text:
        if isinstance(value, Text) and self.template in ("%s", "{}", "{!s}", "{:}", "{:s}"):
            return value
        if isinstance(value, (tuple, dict)) or re.search(r"\d{5}", self.template):
            raise TypeError
        known = plain(value)
        chars = self.template % known if self.template[0] == "%" else self.template.format(known)
        return Text.made(chars, self.source.origins[0])


def pieces_of(template: Text, pattern: str) -> list[Text | Field]:
    positions = itertools.count()

    def piece(match: re.Match[str]) -> Text | Field:
        source = template[match.start() : match.end()]
        if match[0] in ("%%", "{{", "}}", "$$") and pattern != JINJA:
            return source[:1]
        if pattern == PERCENT:
            return Field(match[1] or next(positions), "%" + match[2], source)
        if pattern == DOLLAR:
            return Field(match[1] or match[2], "{}", source)
        if match[1] is None:
            raise ValueError
        name, *steps = re.split(r"(?=[.[])", match[1])
        key = int(name) if name.isdigit() else name or next(positions)
        spec = "".join(filter(None, match.groups()[1:]))
        return Field(key, "{" + spec + "}", source, tuple(steps))

    return [each if isinstance(each, Text) else piece(each) for each in template.cut(pattern)]
