"""Jars as users' tools write them, and damaged ones, on every path that reads a jar. HotSpot is the reference."""

import io
import os
import struct
import subprocess
import tempfile
import unittest
import unittest.mock
import zipfile
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]

SOURCE = """
package app;
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(Größe名.text() + " signed=" + (Main.class.getSigners() != null));
    }
}
class Größe名 { static String text() { return "plain"; } }
"""
MAIN, HELPER = "app/Main.class", "app/Größe名.class"
MANIFEST = "META-INF/MANIFEST.MF"
SCRIPT = b'#!/bin/sh\nexec java -jar "$0" "$@"\n'


class Unseekable(io.BytesIO):
    """Makes zipfile put the sizes after the data, as ZipOutputStream does."""

    def seek(self, *_):
        raise OSError


class JarsTest(unittest.TestCase):
    folder: Path
    entries: dict[str, bytes]

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="my jars é ")))
        (cls.folder / "Main.java").write_text(SOURCE, encoding="utf-8")
        cls.tool("javac", "-d", "classes", "Main.java", home=STOCK, check=True)
        cls.entries = {MANIFEST: b"Main-Class: app.Main\r\n\r\n",
                       **{name: (cls.folder / "classes" / name).read_bytes() for name in (MAIN, HELPER)}}

    @classmethod
    def tool(cls, name, *arguments, home=SIPHON, check=False):
        done = subprocess.run([home / "bin" / name, *arguments], cwd=cls.folder, env={"LC_ALL": "C.UTF-8"},
                              capture_output=True, encoding="utf-8", errors="replace", timeout=120, check=check)
        return done.returncode, done.stdout, done.stderr

    def zipped(self, entries=None, method=zipfile.ZIP_DEFLATED, comment=b"", out=None):
        out = out or io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as jar:
            jar.comment = comment
            for name, content in (entries or self.entries).items():
                jar.writestr(name, content)
        return out.getvalue()

    def save(self, content, name="an app.jar"):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def assert_works(self, jar, text="plain", signed="false", on_boot_path="plain"):
        success = (0, f"{text} signed={signed}\n", "")
        self.assertEqual(self.tool("java", "-cp", jar, "app.Main"), success)
        if (outcome := self.tool("java", "-jar", jar)) != success:
            # The JDK's launcher reads the jar before it loads a VM, and refuses some that the library takes.
            self.assertIn("Invalid or corrupt jarfile", outcome[2])
            self.assertEqual(outcome, self.tool("java", "-jar", jar, home=STOCK))
        if on_boot_path:
            self.assertEqual(self.tool("java", f"-Xbootclasspath/a:{jar}", "app.Main"),
                             (0, f"{on_boot_path} signed=false\n", ""))
        status, listing, errors = self.tool("javap", "--multi-release", "17", "-c", "-cp", jar, "app.Größe名")
        self.assertEqual((status, errors), (0, ""))
        self.assertIn(f"// String {text}\n", listing)

    def test_layouts(self):
        after_script = io.BytesIO(SCRIPT)
        after_script.seek(0, io.SEEK_END)
        layouts = {
            "deflated": self.zipped(),
            "stored": self.zipped(method=zipfile.ZIP_STORED),
            "sizes after the data": self.zipped(out=Unseekable()),
            "a script in front": SCRIPT + self.zipped(),
            "a script that the offsets count": self.zipped(out=after_script),
            "a comment": self.zipped(comment=b"Built on Tuesday"),
            "a long comment": self.zipped(comment=b"-" * 60000),
            "padding at the end": self.zipped() + bytes(512),
            "folders and an empty file": self.zipped({"app/": b"", "empty": b"", **self.entries}),
        }
        for layout, content in layouts.items():
            with self.subTest(layout):
                self.assert_works(self.save(content))

    def test_zip64(self):
        many = self.zipped({**self.entries, **{f"{i}": b"" for i in range(70000)}}, zipfile.ZIP_STORED)
        self.assert_works(self.save(many))
        with unittest.mock.patch("zipfile.ZIP64_LIMIT", 1):
            self.assert_works(self.save(self.zipped()))

    def test_entries_beyond_4_gb(self):
        path = self.folder / "sparse.jar"
        with path.open("wb") as file:
            file.seek(5 << 30)
            with zipfile.ZipFile(file, "w") as jar:
                for name, content in self.entries.items():
                    jar.writestr(name, content)
        self.assert_works(path)

    def test_made_by_the_jar_tool_and_signed(self):
        store = "-keystore", "keys", "-storepass", "secret"
        self.tool("jar", "-cfe", "signed.jar", "app.Main", "-C", "classes", ".", check=True)
        self.tool("keytool", "-genkeypair", *store, "-keyalg", "EC", "-alias", "me", "-dname", "CN=me", check=True)
        self.tool("jarsigner", *store, "signed.jar", "me", check=True)
        self.assert_works("signed.jar", signed="true")

    def test_multi_release(self):
        versions = {f"META-INF/versions/{release}/{HELPER}": self.entries[HELPER].replace(b"plain", b"for%d" % release)
                    for release in (11, 17, 21)}
        self.assert_works(self.save(self.zipped({**self.entries, **versions})))
        manifest = {MANIFEST: b"Main-Class: app.Main\nmulti-release: TRUE\n"}
        self.assert_works(self.save(self.zipped({**self.entries, **versions, **manifest})), "for17")

    def test_class_path_in_the_manifest(self):
        self.save(self.zipped({HELPER: self.entries[HELPER]}), "the library é.jar")
        lines = "Main-Class: app.Main\nClass-Path: gone.jar an%20app.jar the%20lib\n rary%20é.jar\n\nName: a\nB: c\n"
        for name, end in (MANIFEST, "\n"), (MANIFEST, "\r\n"), (MANIFEST, "\r"), (MANIFEST.lower(), "\n"):
            with self.subTest(name=name, end=end):
                jar = self.save(self.zipped({name: lines.replace("\n", end).encode(), MAIN: self.entries[MAIN]}))
                self.assert_works(jar, on_boot_path=None)  # The boot loader reads no manifest, on HotSpot too.

    def test_an_unreadable_entry_is_named_with_the_cause(self):
        good = self.zipped({MAIN: self.entries[MAIN]})
        record = good.rindex(b"PK\1\2")

        def patched(at, layout, value):
            return good[:at] + struct.pack(layout, value) + good[at + struct.calcsize(layout):]

        for cause, content in [("it is damaged", patched(60, "<Q", 0)),
                               ("it is encrypted", patched(record + 8, "<H", 1)),
                               ("it is compressed by method 12", patched(record + 10, "<H", 12)),
                               ("it is larger than 256 MB", patched(record + 24, "<I", (256 << 20) + 1))]:
            jar = self.save(content)
            for command in ("javap", "-cp", jar, "app.Main"), ("java", f"-Xbootclasspath/a:{jar}", "app.Main"):
                with self.subTest(cause, tool=command[0]):
                    status, _, errors = self.tool(*command)
                    self.assertEqual(status, 1)
                    self.assertRegex(errors, f"an app.jar.*{MAIN}.*: {cause}")
