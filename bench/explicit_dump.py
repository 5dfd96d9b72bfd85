"""Copies a heap dump so that its plain fields and roots say all that jheap's model says, and nothing else.

VisualVM's heap library has another model: docs/jheap.md lists the differences, and each Rule removes one. This module
shares no code with jheap.
"""

from __future__ import annotations

import enum
import io
from collections.abc import Iterator
from dataclasses import dataclass

OBJECT = 2
PRIMITIVE_SIZES = {4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}
TEXT, LOAD_CLASS, WHOLE_HEAP, SEGMENT, HEAP_END = 0x01, 0x02, 0x0C, 0x1C, 0x2C
CLASS, INSTANCE, ARRAY, PRIMITIVE_ARRAY, OTHER_ROOT = 0x20, 0x21, 0x22, 0x23, 0xFF
PERMANENT_LOADERS = (b"jdk/internal/loader/ClassLoaders$", b"sun/misc/Launcher$")


class Rule(enum.Enum):
    REFERENTS = "a referent field holds nothing"
    GARBAGE = "an unreachable object holds nothing"
    PERMANENT_CLASSES = "the classes of the built-in loaders are roots"
    CLASS_LINKS = "a class holds its superclass, signers and protection domain"
    OWN_CLASS = "every object holds its class"
    NO_SHORTCUT = "no root or class is weighed as part of its only holder"


class Stream(io.BytesIO):
    def number(self, size: int) -> int:
        return int.from_bytes(self.read(size))

    def tags(self) -> Iterator[int]:
        while tag := self.read(1):
            yield tag[0]


@dataclass
class Class:
    parent: bytes
    loader: bytes
    signers: bytes
    domain: bytes
    instance_size: int
    statics: list[tuple[bytes, int, bytes]]
    fields: list[tuple[bytes, int]]


def record(tag: int, body: bytes) -> bytes:
    return bytes([tag]) + bytes(4) + len(body).to_bytes(4) + body


class Dump:
    def __init__(self, content: bytes) -> None:
        stream = Stream(content)
        self.preamble = [stream.read(31)]
        if not content.startswith(b"JAVA PROFILE"):
            raise ValueError("the dump must be a plain one, not gzipped")
        self.id_size = id_size = content[22]
        self.null = bytes(id_size)
        self.value_sizes = {OBJECT: id_size, **PRIMITIVE_SIZES}
        self.root_sizes = {OTHER_ROOT: 0, 1: id_size, 2: 8, 3: 8, 4: 4, 5: 0, 6: 4, 7: 0, 8: 8}
        self.texts: dict[bytes, bytes] = {}
        self.class_names: dict[bytes, bytes] = {}
        self.classes: dict[bytes, Class] = {}
        self.objects: dict[bytes, tuple[int, bytes, bytes]] = {}
        self.primitive_arrays: list[bytes] = []
        self.roots: list[bytes] = []
        for tag in stream.tags():
            stream.read(4)
            body = stream.read(stream.number(4))
            if tag == TEXT:
                self.texts[body[:id_size]] = body[id_size:]
            elif tag == LOAD_CLASS:
                self.class_names[body[4:][:id_size]] = self.texts[body[-id_size:]]
            if tag in (WHOLE_HEAP, SEGMENT):
                self.read_segment(Stream(body))
            elif tag != HEAP_END:
                self.preamble.append(record(tag, body))

    def read_segment(self, stream: Stream) -> None:
        id_size = self.id_size
        for tag in stream.tags():
            address = stream.read(id_size)
            if tag in self.root_sizes:
                self.roots.append(bytes([tag]) + address + stream.read(self.root_sizes[tag]))
                continue
            stream.read(4)
            if tag == CLASS:
                parent, loader, signers, domain, _, _ = (stream.read(id_size) for _ in range(6))
                size, _ = stream.number(4), stream.read(2)  # No VM writes constants.
                statics = [
                    (stream.read(id_size), kind := stream.number(1), stream.read(self.value_sizes[kind]))
                    for _ in range(stream.number(2))
                ]
                fields = [(stream.read(id_size), stream.number(1)) for _ in range(stream.number(2))]
                self.classes[address] = Class(parent, loader, signers, domain, size, statics, fields)
            elif tag == INSTANCE:
                self.objects[address] = (tag, stream.read(id_size), stream.read(stream.number(4)))
            elif tag == ARRAY:
                length = stream.number(4)
                self.objects[address] = (tag, stream.read(id_size), stream.read(length * id_size))
            else:
                head = stream.read(5)
                values = stream.read(int.from_bytes(head[:4]) * self.value_sizes[head[4]])
                self.primitive_arrays.append(bytes([PRIMITIVE_ARRAY]) + address + bytes(4) + head + values)

    def is_permanent(self, address: bytes) -> bool:
        loader = self.classes[address].loader
        return loader == self.null or self.class_names[self.objects[loader][1]].startswith(PERMANENT_LOADERS)


class Copy:
    """A wrong `reachable` hides nothing: the library still reaches an object that it lacks, and no extra one."""

    def __init__(self, dump: Dump, reachable: set[int], rules: set[Rule]) -> None:
        self.dump, self.reachable, self.rules = dump, reachable, rules
        self.added_name = (int.from_bytes(max(dump.texts)) + 1).to_bytes(dump.id_size)
        self.root_array = (1).to_bytes(dump.id_size)  # No object has this address.

    def is_emptied(self, address: bytes) -> bool:
        return Rule.GARBAGE in self.rules and int.from_bytes(address) not in self.reachable

    def names_its_class(self, address: bytes) -> bool:
        return Rule.OWN_CLASS in self.rules and not self.dump.is_permanent(address)

    def class_item(self, address: bytes, original: Class) -> bytes:
        links = [original.parent, original.signers, original.domain] if Rule.CLASS_LINKS in self.rules else []
        if Rule.NO_SHORTCUT in self.rules:
            links.append(address)  # The shortcut takes only objects that lie on no cycle.
        statics = original.statics + [(self.added_name, OBJECT, link) for link in links]
        loader = original.loader
        if self.is_emptied(address):
            statics, loader = [], self.dump.null
        fields = [(self.added_name, OBJECT)] * self.names_its_class(address) + original.fields
        item = bytes([CLASS]) + address + bytes(4) + original.parent + loader + 4 * self.dump.null
        item += original.instance_size.to_bytes(4) + bytes(2) + len(statics).to_bytes(2)
        item += b"".join(name + bytes([kind]) + value for name, kind, value in statics)
        return item + len(fields).to_bytes(2) + b"".join(name + bytes([kind]) for name, kind in fields)

    def instance_item(self, address: bytes, own_class: bytes, values: bytes) -> bytes:
        stream, copied, holder = Stream(values), b"", own_class
        is_emptied = self.is_emptied(address)
        while holder != self.dump.null:
            if self.names_its_class(holder):
                copied += own_class if holder == own_class and not is_emptied else self.dump.null
            is_reference = Rule.REFERENTS in self.rules and self.dump.class_names[holder] == b"java/lang/ref/Reference"
            for name, kind in self.dump.classes[holder].fields:
                value = stream.read(self.dump.value_sizes[kind])
                is_dropped = is_emptied or (is_reference and self.dump.texts[name] == b"referent")
                copied += self.dump.null if kind == OBJECT and is_dropped else value
            holder = self.dump.classes[holder].parent
        return bytes([INSTANCE]) + address + bytes(4) + own_class + len(copied).to_bytes(4) + copied

    def array_item(self, address: bytes, own_class: bytes, values: bytes) -> bytes:
        values += own_class * self.names_its_class(own_class)
        if address != self.root_array and self.is_emptied(address):
            values = bytes(len(values))
        return bytes([ARRAY]) + address + bytes(4) + (len(values) // self.dump.id_size).to_bytes(4) + own_class + values

    def content(self) -> bytes:
        dump = self.dump
        roots = list(dump.roots)
        if Rule.PERMANENT_CLASSES in self.rules:
            roots += [bytes([OTHER_ROOT]) + address for address in dump.classes if dump.is_permanent(address)]
        items = [self.class_item(*entry) for entry in dump.classes.items()] + dump.primitive_arrays
        for address, (tag, own_class, values) in dump.objects.items():
            items.append((self.instance_item if tag == INSTANCE else self.array_item)(address, own_class, values))
        if Rule.NO_SHORTCUT in self.rules:
            # The shortcut takes only objects with one holder, and does not count being a root as one.
            array_class = next(key for key, name in dump.class_names.items() if name == b"[Ljava/lang/Object;")
            rooted = b"".join(root[1:][: dump.id_size] for root in roots)
            items.append(self.array_item(self.root_array, array_class, rooted))
            roots.append(bytes([OTHER_ROOT]) + self.root_array)
        preamble = [dump.preamble[0], record(TEXT, self.added_name + b"<added>"), *dump.preamble[1:]]
        return b"".join([*preamble, record(SEGMENT, b"".join(items + roots)), record(HEAP_END, b"")])
