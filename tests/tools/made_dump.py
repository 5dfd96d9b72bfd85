"""Writes small HPROF dumps whose every object is known."""

import itertools

OBJECT, BYTE = 2, 8


def number(value: int, size: int) -> bytes:
    return value.to_bytes(size, "big")


def record(tag: int, body: bytes) -> bytes:
    return bytes([tag]) + bytes(4) + number(len(body), 4) + body


class MadeDump:
    """Every field is a reference."""

    def __init__(self, id_size: int) -> None:
        self.id_size = id_size
        self.addresses = itertools.count(4096, 16)
        self.records = bytearray()
        self.items = bytearray()

    def ids(self, *values: int) -> bytes:
        return b"".join(number(value, self.id_size) for value in values)

    def text(self, text: str) -> bytes:
        name = self.ids(next(self.addresses))
        self.records += record(0x01, name + text.encode())
        return name

    def item(self, tag: int, body: bytes) -> int:
        address = next(self.addresses)
        self.items += bytes([tag]) + self.ids(address) + bytes(4) + body
        return address

    def type(self, name: str, *fields: str, parent: int = 0, loader: int = 0, **statics: int) -> int:
        body = self.ids(parent, loader, 0, 0, 0, 0) + bytes(6) + number(len(statics), 2)
        body += b"".join(self.text(key) + bytes([OBJECT]) + self.ids(value) for key, value in statics.items())
        body += number(len(fields), 2) + b"".join(self.text(field) + bytes([OBJECT]) for field in fields)
        address = self.item(0x20, body)
        loaded = record(0x02, number(address, 4) + self.ids(address) + bytes(4) + self.text(name))
        self.records += loaded
        return address

    def new(self, type: int, *values: int) -> int:
        return self.item(0x21, self.ids(type) + number(len(values) * self.id_size, 4) + self.ids(*values))

    def array(self, type: int, *elements: int) -> int:
        return self.item(0x22, number(len(elements), 4) + self.ids(type, *elements))

    def data(self, content: bytes) -> int:
        return self.item(0x23, number(len(content), 4) + bytes([BYTE]) + content)

    def thread(self, thread: int, type: int, method: str, local: int) -> None:
        one = number(1, 4)
        frame = record(0x04, self.ids(1) + self.text(method) + self.ids(0, 0) + number(type, 4) + one)
        self.records += frame + record(0x05, one + one + one + self.ids(1))
        self.items += b"\x08" + self.ids(thread) + one + one + b"\x03" + self.ids(local) + one + bytes(4)

    def finish(self) -> bytes:
        header = b"JAVA PROFILE 1.0.2\0" + number(self.id_size, 4) + bytes(8)
        return header + self.records + record(0x1C, bytes(self.items)) + record(0x2C, b"")


def sample(id_size: int = 8, links: int = 20, link_name: str = "shop/Link", thread_name: str = "worker") -> bytes:
    """A list in a static field, a local variable, a weakly held array, and a class loader."""
    dump = MadeDump(id_size)
    string = dump.type("java/lang/String", "value")
    link = dump.type(link_name, "next", "item")
    head = dump.new(link, 0, dump.new(string, dump.data(b"a secret")))
    for _ in range(links - 1):
        head = dump.new(link, head, dump.data(bytes(16)))
    weak = dump.new(dump.type("java/lang/ref/Reference", "referent"), dump.data(bytes(400)))
    loader = dump.new(dump.type("shop/Loader", parent=dump.type("java/lang/ClassLoader", "parent")), 0)
    plugin = dump.new(dump.type("Plugin", loader=loader, table=dump.data(bytes(200))))
    shop = dump.type("shop/Shop", orders=head, cache=weak, plugins=dump.array(dump.type("[LPlugin;"), 0, plugin))
    thread = dump.new(dump.type("java/lang/Thread", "name"), dump.new(string, dump.data(thread_name.encode())))
    dump.thread(thread, shop, "serve", dump.data(bytes(400)))
    return dump.finish()
