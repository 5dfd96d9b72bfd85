"""The commands of docs/memory-guide.md, and a folder in which they run."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SIPHON = Path(os.environ["SIPHON_HOME"]).absolute()
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
TIME_LIMIT_SECONDS = 120


@dataclass(frozen=True)
class Step:
    command: str
    output: str


def blocks() -> list[list[Step]]:
    page = (ROOT / "docs/memory-guide.md").read_text()
    return [[Step(*step) for step in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M)]
            for block in re.findall(r"^```console\n(.*?)^```", page, re.M | re.S)]


def shell(command: str) -> list[str]:
    """Runs `command` after all the guide's `export` lines."""
    exports = [step.command for block in blocks() for step in block if step.command.startswith("export ")]
    return ["bash", "-o", "pipefail", "-c", "\n".join([*exports, command])]


@functools.cache
def folder() -> Path:
    """Looks like the top folder after the guide's first block, which compiles the examples."""
    path = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, path)
    (path / "build").mkdir()
    (path / "build/jdk").symlink_to(SIPHON)
    (path / "examples").symlink_to(ROOT / "examples")
    subprocess.run(shell(blocks()[0][-1].command), cwd=path, check=True, timeout=TIME_LIMIT_SECONDS)
    return path


def run(command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(shell(command), cwd=folder(), text=True, capture_output=True, timeout=TIME_LIMIT_SECONDS)


def compile_for(tests, **sources):
    """A folder with the classes of these sources, by name, which lasts as long as the class of tests."""
    folder = Path(tests.enterClassContext(tempfile.TemporaryDirectory()))
    for name, text in sources.items():
        (folder / f"{name}.java").write_text(text)
    subprocess.run([SIPHON / "bin/javac", "-nowarn", *folder.glob("*.java")], check=True)
    return folder
