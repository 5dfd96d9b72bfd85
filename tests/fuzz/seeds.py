"""The fuzzers' first inputs, made from the JDK and from our own programs. Usage: seeds.py JDK FOLDER"""

import functools
import importlib
import io
import itertools
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
Seeds = Iterator[bytes]


def compile_programs(jdk: Path, folder: Path) -> None:
    javac = [f"{jdk}/bin/javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-g", "-d", str(folder)]
    subprocess.run([*javac, "--release", "7", "-Xlint:-options", f"{HERE}/programs/Classic.java"], check=True)
    subprocess.run([*javac, "-parameters", f"{HERE}/programs/Modern.java"], check=True)


@functools.cache
def own_classes(jdk: Path) -> list[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        compile_programs(jdk, Path(folder))
        return [file.read_bytes() for file in sorted(Path(folder).rglob("*.class"))]


def class_files(jdk: Path) -> Seeds:
    yield from own_classes(jdk)
    with zipfile.ZipFile(jdk / "jmods/java.base.jmod") as module:
        small = [entry for entry in module.infolist() if entry.filename.endswith(".class") and entry.file_size < 2500]
        yield from map(module.read, small[::25])
    for name in "java.sql", "jdk.incubator.vector", "jdk.jartool":
        with zipfile.ZipFile(jdk / f"jmods/{name}.jmod") as module:
            yield module.read("classes/module-info.class")


def jars(_jdk: Path) -> Seeds:
    timestamp, ntfs = struct.pack("<HHBI", 0x5455, 5, 1, 1 << 30), struct.pack("<HHIHH3Q", 10, 32, 0, 1, 24, 1, 2, 3)
    for method, prefix in itertools.product((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), (b"", b"#!/bin/sh\n")):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as jar:
            jar.comment = prefix
            for name, extra in ("META-INF/MANIFEST.MF", b""), ("A.class", ntfs), ("META-INF/versions/9/é", timestamp):
                entry = zipfile.ZipInfo(name)
                entry.extra = extra
                jar.writestr(entry, "Multi-Release: true\r\nClass-Path: a\r\n .jar\r\n\r\nName: A\n", method)
        yield prefix + out.getvalue()
    # One entry, with every size and offset in its zip64 form.
    local = struct.pack("<4s22xHH", b"PK\3\4", 1, 0) + b"Atext"
    central = struct.pack("<4s16xiiHH10xi", b"PK\1\2", -1, -1, 1, 28, -1) + b"A" + struct.pack("<HH3Q", 1, 24, 4, 4, 0)
    end = struct.pack("<4sQ12x4Q", b"PK\6\6", 44, 1, 1, len(central), len(local))
    yield local + central + end + struct.pack("<4s4xQI4s4i2x", b"PK\6\7", len(local + central), 1, b"PK\5\6", *[-1] * 4)


def module_images(_jdk: Path) -> Seeds:
    """jlink's smallest image has 20 MB, so this writes one of three resources."""
    words = ["", "java.base", "java/lang", "Object", "class", "packages", "java.lang", "zip", "a"]
    strings = "".join(word + "\0" for word in words).encode()
    at = {word: sum(len(earlier) + 1 for earlier in words[:i]) for i, word in enumerate(words)}
    packed = zlib.compress(b"a" * 99)
    packed = struct.pack("<IQQIiB", 0xCAFEFAFA, len(packed), 99, at["zip"], -1, 1) + packed
    resources = {
        "/java.base/java/lang/Object.class": (["java.base", "java/lang", "Object", "class"], b"\xca\xfe", 0, 2),
        "/packages/java.lang": (["packages", "", "java.lang", ""], struct.pack("<II", 0, at["java.base"]), 0, 8),
        "/java.base/a": (["java.base", "", "a", ""], packed, len(packed), 99),
    }
    prime = 0x01000193
    hashes = [functools.reduce(lambda h, c: h * prime ^ c, path.encode(), prime) % 2**31 for path in resources]
    count = next(n for n in itertools.count(len(hashes)) if len({each % n for each in hashes}) == len(hashes))
    redirects, offsets, locations, contents = [0] * count, [0] * count, b"\0", b""
    for index, (names, data, packed_size, size) in enumerate(resources.values()):
        redirects[hashes[index] % count], offsets[index] = -1 - index, len(locations)
        fields = [*(at[name] for name in names), len(contents), packed_size, size]
        locations += b"".join(bytes([number << 3, value]) for number, value in enumerate(fields, 1)) + b"\0"
        contents += data
    header = struct.pack("<7I", 0xCAFEDADA, 0x10000, 0, len(resources), count, len(locations), len(strings))
    yield header + struct.pack(f"<{2 * count}i", *redirects, *offsets) + locations + strings + contents


def counter_files(_jdk: Path) -> Seeds:
    """The saved files, cut down to the counters that the tools know: short inputs are mutated to more effect."""
    known = set(re.findall(rb'"([\w.]+)"', (ROOT / "formats/perfdata/counters.h").read_bytes()))
    for file in sorted((ROOT / "tests/tools/perfdata").glob("*.perf")):
        data, entries = file.read_bytes(), []
        at, count = struct.unpack_from("<II", data, 24)
        for _ in range(count):
            length, name = struct.unpack_from("<II", data, at)
            if data[at + name:at + length].partition(b"\0")[0] in known:
                entries.append(data[at:at + length])
            at += length
        yield data[:24] + struct.pack("<II", 32, len(entries)) + b"".join(entries)


def attach_messages(jdk: Path) -> Seeds:
    for line in "VM.version", "GC.heap_dump -all=true -gz=1 'a b.hprof' false", 'GC.heap_dump "x" -all':
        yield f"1\0jcmd\0{line}\0\0\0".encode()
    yield b"0\n#Date\njava.home=/a\\:b\nline.separator=\\n\nname=\\u00e9\\ud83d\\ude00\n"
    sources = "".join(file.read_text() for file in sorted((ROOT / "formats/attach").glob("heap_summary.*")))
    figures = re.findall(r'(?:visit\(|\{)"([\w.]+)", ', sources)
    yield ("0\n" + "".join(f"{name}={1 << i}\n" for i, name in enumerate(figures))).encode()
    for collector in "Serial", "Parallel", "G1", "Z", "Shenandoah", "Epsilon":
        options = (f"-XX:+UnlockExperimentalVMOptions -XX:+Use{collector}GC -Xmx64m -XX:+PrintFlagsFinal "
                   "-Xlog:gc+heap+exit,gc+metaspace+exit::none -version")
        text = subprocess.run([jdk / "bin/java", *options.split()], capture_output=True, text=True).stdout
        flags = re.findall(rf"\w+ (?:Use{collector}GC|\w*(?:Heap|New|Region)Size|UseTLAB) += \w+", text)
        yield "\n".join(["0", "VM version 17", *flags, "\f" + text.partition("\nHeap\n")[2]]).encode()


def options(_jdk: Path) -> Seeds:
    yield b"-Xlog:gc*=debug,class+load:file=gc.log:time,l:filecount=2,filesize=1m\n-Xlog:all:\"%p-%t\"\n-Xlog:disable"
    yield b"-XX:VMOptionsFile=f\f-Xss1m '-Da=b c' -ea:p... \"-XX:MaxRAMPercentage=2.5e1\" -Xbootclasspath/a:a:b"
    yield b"--patch-module=m=a:b\n--add-opens=m/p=n\n-Xloggc:gc.log\n-XX:+PrintGCDetails\n-Xmx0x10g"
    for file in sorted((ROOT / "launch").glob("*options.cpp")):
        yield from (option + b"\n" for option in re.findall(rb'"(-[-\w:/=.]+)"', file.read_bytes()))
    for kind, name in re.findall(r"X\((\w+), +(\w+),", (ROOT / "vm/base/flag_table.h").read_text()):
        yield (f"-XX:+{name}" if kind == "Bool" else f"-XX:{name}=10").encode()
    for name in re.findall(r'\{"([-+\w=]+)"', (ROOT / "launch/hotspot_flags.h").read_text()):
        yield f"-XX:{name}\n-XX:{name}=4".encode()


def heap_dumps(_jdk: Path) -> Seeds:
    sys.path.append(str(ROOT / "tests/tools"))
    yield from map(importlib.import_module("made_dump").sample, (4, 8))


# For each fuzzer: its seeds, and the longest input that it makes.
FUZZERS: dict[str, tuple[Callable[[Path], Seeds], int]] = {
    "class_file": (class_files, 4096),
    "javap": (class_files, 4096),
    "jar": (jars, 2048),
    "jimage": (module_images, 1024),
    "counter_file": (counter_files, 12288),
    "attach": (attach_messages, 2048),
    "options": (options, 512),
    "heap_dump": (heap_dumps, 16384),
}


def write_seeds(fuzzer: str, jdk: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(FUZZERS[fuzzer][0](jdk)):
        (folder / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    for name in FUZZERS:
        write_seeds(name, Path(sys.argv[1]), Path(sys.argv[2], name))
