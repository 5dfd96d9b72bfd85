"""Makes a failing program smaller, by dropping statements and simplifying expressions while it still fails.

The generator marks each piece that may be replaced as `«kind·text»`. Pieces nest.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from grammar import LEAVES

STATEMENT = "statement"  # Also a list of statements, or a method: whatever can be left out.
OPENING = r"«\w+·"


def mark(kind: str, text: str) -> str:
    return f"«{kind}·{text}»"


def plain(marked: str) -> str:
    return re.sub(f"{OPENING}|»", "", marked)


@dataclass
class Piece:
    kind: str
    parts: list[Piece | str] = field(default_factory=list)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> list[Piece]:
        return [part for part in self.parts if isinstance(part, Piece)]

    def nearest(self, kind: str) -> Iterator[Piece]:
        for child in self.children():
            yield from [child] if child.kind == kind else child.nearest(kind)

    def replacements(self) -> Iterator[list[Piece | str]]:
        yield [] if self.kind == STATEMENT else [LEAVES[self.kind][0]]
        inner = list(self.nearest(self.kind))
        if len(inner) <= 3:  # A long list is better thinned one statement at a time.
            yield from (piece.parts for piece in inner)


def parse(marked: str) -> Piece:
    open_pieces = [Piece("program")]
    for token in re.split(f"({OPENING}|»)", marked):
        if token == "»":
            open_pieces.pop()
        elif token.startswith("«"):
            piece = Piece(token[1:-1])
            open_pieces[-1].parts.append(piece)
            open_pieces.append(piece)
        else:
            open_pieces[-1].parts.append(token)
    return open_pieces[0]


def shrink(marked: str, fails: Callable[[str], bool]) -> str:
    """`fails` must be false for a text that does not compile."""
    program = parse(marked)
    passing: set[str] = set()

    def try_to_replace(piece: Piece) -> bool:
        parts, length = piece.parts, len(str(program))
        for piece.parts in list(piece.replacements()):
            text = str(program)
            if len(text) < length and text not in passing:
                if fails(text):
                    return True
                passing.add(text)
        piece.parts = parts
        return False

    def visit(piece: Piece, with_expressions: bool) -> None:
        # From the end, since a declaration can go only after its uses.
        for child in reversed(piece.children()):
            while (with_expressions or child.kind == STATEMENT) and try_to_replace(child):
                pass
            visit(child, with_expressions)

    visit(program, with_expressions=False)
    before = ""
    while str(program) != before:
        before = str(program)
        visit(program, with_expressions=True)
    return re.sub(r"\n+", "\n", str(program))
