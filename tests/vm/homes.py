"""Homes that differ from Siphon's in a few files."""

import os
import shutil
import tempfile
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]


def home_with(test, *own):
    """A home of links to Siphon's files, but for copies of those named."""
    home = Path(tempfile.mkdtemp())
    test.addCleanup(shutil.rmtree, home)
    (home / "lib/server").mkdir(parents=True)
    (home / "bin").mkdir()
    shutil.copy(SIPHON / "bin/java", home / "bin")
    for path in [*SIPHON.glob("*"), *SIPHON.glob("lib/*"), *SIPHON.glob("lib/server/*")]:
        place = home / path.relative_to(SIPHON)
        if path.name in own:
            shutil.copy(path, place)
        elif not place.exists():
            place.symlink_to(path)
    return home


def home_of_other_vm_build(test):
    home = home_with(test, "libjvm.so")
    path = home / "lib/server/libjvm.so"
    content = bytearray(path.read_bytes())
    content[content.index(b"\3\0\0\0GNU\0") + 8] ^= 1
    path.write_bytes(content)
    return home
