"""Strings whose characters remember where in the file they were written."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence

LONGEST = 1 << 22
LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Text:
    def __init__(self, chars: str, origins: Sequence[int]) -> None:
        if len(chars) > LONGEST:
            raise OverflowError
        self.chars = chars
        self.origins = origins

    @staticmethod
    def made(chars: str, origin: int) -> Text:
        """For characters that the file does not spell out, such as a formatted number's."""
        return Text(chars, [origin] * len(chars))

    @staticmethod
    def joined(pieces: Iterable[Text]) -> Text:
        chars: list[str] = []
        origins: list[int] = []
        for piece in pieces:
            chars.append(piece.chars)
            origins += piece.origins
            if len(origins) > LONGEST:
                raise OverflowError
        return Text("".join(chars), origins)

    def __getitem__(self, part: slice) -> Text:
        return Text(self.chars[part], self.origins[part])

    def kernels(self) -> frozenset[int]:
        return frozenset(self.origins[m.start()] for m in re.finditer("__global__", self.chars))

    def cut(self, pattern: str | re.Pattern[str]) -> list[Text | re.Match[str]]:
        """The matches, and all that lies around them."""
        pieces: list[Text | re.Match[str]] = []
        done = 0
        for match in re.finditer(pattern, self.chars):
            pieces += [self[done : match.start()], match]
            done = match.end()
        return [*pieces, self[done:]]

    def replaced(
        self,
        pattern: str | re.Pattern[str],
        change: Callable[[re.Match[str]], Text],
        most: int = -1,
    ) -> Text:
        def piece(at: int, each: Text | re.Match[str]) -> Text:
            if isinstance(each, Text):
                return each
            return self[each.start() : each.end()] if 0 <= most <= at // 2 else change(each)

        return Text.joined(piece(*each) for each in enumerate(self.cut(pattern)))

    def substituted(self, pattern: str, change: Callable[[re.Match[str]], str]) -> Text:
        return self.replaced(pattern, lambda m: Text.made(change(m), self.origins[m.start()]))

    def pieces(self, parts: Iterable[str], from_end: bool = False) -> list[Text]:
        """The origins of parts of it, which come in their order."""
        found, at = [], 0
        for part in parts:
            at = self.chars.rindex(part) if from_end else self.chars.index(part, at)
            found.append(self[at : at + len(part)])
            at += len(part)
        return found

    def lines(self) -> list[Text]:
        """Each with its line feed."""
        return [self[m.start() : m.end()] for m in LINE.finditer(self.chars)]

    def dedented(self) -> Text:
        lengths = map(len, LINE.findall(textwrap.dedent(self.chars)))
        return Text.joined(line[-length:] for line, length in zip(self.lines(), lengths))
