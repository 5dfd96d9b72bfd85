"""Reads a heap dump with 4-byte ids, and refuses one whose lengths do not add up."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Any

OBJECT = 2
FORMATS = {OBJECT: "I", 4: "?", 5: "H", 6: "f", 7: "d", 8: "b", 9: "h", 10: "i", 11: "q"}
FRAME_ROOT, THREAD_ROOT = 0x03, 0x08
ROOT_FORMATS = {0x01: "II", 0x02: "IIi", FRAME_ROOT: "IIi", 0x05: "I", 0x07: "I", THREAD_ROOT: "III", 0xFF: "I"}


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(">" + layout, self.data, self.at)
        self.at += struct.calcsize(">" + layout)
        return values

    def one(self, layout: str) -> Any:
        return self.take(layout)[0]

    def has_more(self) -> bool:
        return self.at < len(self.data)


@dataclass
class Entry:
    """A class, an instance or an array."""

    type_name: str
    values: dict[Any, Any]
    references: list[int]


class Dump:
    def __init__(self, data: bytes) -> None:
        self.texts: dict[int, str] = {}
        self.class_names: dict[int, str] = {}
        self.layouts: dict[int, tuple[int, list[tuple[str, int]]]] = {}
        self.methods: dict[int, str] = {}
        self.stacks: dict[int, list[str]] = {}
        self.roots: list[tuple[int, ...]] = []
        self.entries: dict[int, Entry] = {}
        file = Cursor(data)
        assert file.take("19sIq")[:2] == (b"JAVA PROFILE 1.0.2\0", 4)
        while (header := file.take("BII"))[0] != 0x2C:
            self.read_record(header[0], Cursor(file.one(f"{header[2]}s")))
        assert not file.has_more()

    def read_record(self, tag: int, body: Cursor) -> None:
        if tag == 0x01:
            self.texts[body.one("I")] = body.data[4:].decode()
        elif tag == 0x02:
            _, identity, _, name = body.take("IIII")
            self.class_names[identity] = self.texts[name]
        elif tag == 0x04:
            identity, name = body.take("II")
            self.methods[identity] = self.texts[name]
        elif tag == 0x05:
            _, thread, count = body.take("III")
            self.stacks[thread] = [self.methods[frame] for frame in body.take(f"{count}I")]
        else:
            assert tag == 0x1C
            while body.has_more():
                self.read_item(body.one("B"), body)

    def read_item(self, tag: int, body: Cursor) -> None:
        if tag in ROOT_FORMATS:
            self.roots.append((tag, *body.take(ROOT_FORMATS[tag])))
            return
        identity, _ = body.take("II")
        assert identity not in self.entries
        if tag == 0x20:
            entry = self.read_class(identity, body)
        elif tag == 0x21:
            entry = self.read_instance(body)
        elif tag == 0x22:
            length, array_class = body.take("II")
            elements = body.take(f"{length}I")
            entry = Entry(self.class_names[array_class], dict(enumerate(elements)), list(elements))
        else:
            assert tag == 0x23
            length, kind = body.take("IB")
            entry = Entry("[" + "ZCFDBSIJ"[kind - 4], {"all": body.take(f"{length}{FORMATS[kind]}")}, [])
        self.entries[identity] = entry

    def read_class(self, identity: int, body: Cursor) -> Entry:
        *references, _, constants = body.take("IIIIIIIH")
        assert constants == 0
        entry = Entry("java/lang/Class", {}, references)
        for _ in range(body.one("H")):
            self.read_value(entry, self.texts[body.one("I")], body.one("B"), body)
        fields = [(self.texts[body.one("I")], body.one("B")) for _ in range(body.one("H"))]
        self.layouts[identity] = references[0], fields
        return entry

    def read_instance(self, body: Cursor) -> Entry:
        holder, size = body.take("II")
        entry = Entry(self.class_names[holder], {}, [holder])
        end = body.at + size
        while holder:
            holder, fields = self.layouts[holder]
            for name, kind in fields:
                self.read_value(entry, name, kind, body)
        assert body.at == end
        return entry

    @staticmethod
    def read_value(entry: Entry, name: str, kind: int, body: Cursor) -> None:
        entry.values[name] = body.one(FORMATS[kind])
        if kind == OBJECT:
            entry.references.append(entry.values[name])

    def instances(self, type_name: str) -> list[int]:
        return [identity for identity, entry in self.entries.items() if entry.type_name == type_name]

    def statics(self, class_name: str) -> dict[Any, Any]:
        return next(self.entries[identity].values for identity, name in self.class_names.items() if name == class_name)

    def reachable(self) -> set[int]:
        """Raises KeyError at a reference to nothing."""
        seen = {0}
        pending = [root[1] for root in self.roots]
        while pending:
            if (identity := pending.pop()) not in seen:
                seen.add(identity)
                pending += self.entries[identity].references
        return seen - {0}
