"""Takes the templates of `%`, `str.format` and `string.Template` apart."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from text import Text
from values import plain

PERCENT = r"%(?:\((\w*)\))?([-#0 +]*\d*(?:\.\d*)?[hlL]?.)"
BRACES = r"\{\{|\}\}|\{([^{}!:]*)(!\w)?(:[^{}]*)?\}|[{}]"
DOLLAR = r"\$\$|\$([a-zA-Z_]\w*)|\$\{([a-zA-Z_]\w*)\}"


@dataclass(frozen=True)
class Field:
    key: str | int
    # Of this one value, for `%` if it begins with that, and else for `str.format`.
    template: str
    source: Text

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
        if match[0] in ("%%", "{{", "}}", "$$"):
            return source[:1]
        if pattern == PERCENT:
            return Field(match[1] or next(positions), "%" + match[2], source)
        if pattern == DOLLAR:
            return Field(match[1] or match[2], "{}", source)
        if match[1] is None:
            raise ValueError
        key = int(match[1]) if match[1].isdigit() else match[1] or next(positions)
        return Field(key, "{" + (match[2] or "") + (match[3] or "") + "}", source)

    return [each if isinstance(each, Text) else piece(each) for each in template.cut(pattern)]
