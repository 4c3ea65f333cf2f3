"""Which functions may have to do with CUDA, going by the names that they mention."""

from __future__ import annotations

import ast

from compilers import FRAGMENTS, SIGNATURES

KERNEL = "__global__"


def words_of(node: ast.AST) -> set[str]:
    def word(inner: ast.AST) -> str:
        if isinstance(inner, ast.Constant):
            return KERNEL if isinstance(inner.value, str) and KERNEL in inner.value else ""
        return str(getattr(inner, "id", getattr(inner, "attr", "")))

    return set(map(word, ast.walk(node))) - {""}


class Relevance:
    def __init__(self) -> None:
        self.names = {KERNEL, *SIGNATURES, *FRAGMENTS}
        # The names that a definition gives, and those that it mentions.
        self.definitions: list[tuple[set[str], set[str]]] = []
        self.words: dict[ast.AST, set[str]] = {}

    def read(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                self.definitions.append(({node.name}, self.mentioned_in(node)))
            elif isinstance(node, ast.alias) and node.asname:
                self.definitions.append(({node.asname}, {node.name}))
            elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                given = set().union(*map(words_of, targets)) - {"self", "cls"}
                self.definitions.append((given, words_of(node.value)))
        known = 0
        while known < len(self.names):
            known = len(self.names)
            for given, mentioned in self.definitions:
                if not mentioned.isdisjoint(self.names):
                    self.names |= given

    def mentioned_in(self, node: ast.AST) -> set[str]:
        if node not in self.words:
            self.words[node] = words_of(node)
        return self.words[node]

    def covers(self, function: ast.AST) -> bool:
        return not self.mentioned_in(function).isdisjoint(self.names)
