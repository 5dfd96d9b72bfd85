"""The guide's commands print what it shows."""

import contextlib
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import guide

# Of a figure that is marked with ~.
TOLERANCE = 1.3


def matches(shown, output):
    """Spacing does not count. `…` is any part of a line, or any lines if it stands alone."""
    pattern, figures = "", []
    for line in shown.splitlines():
        if line == "…":
            pattern += r"(?:.*\n)*?"
            continue
        for part in re.split(r"(…|~\d+(?:\.\d+)?)", " ".join(line.split())):
            if part.startswith("~"):
                figures.append(float(part[1:]))
            pattern += ".*" if part == "…" else r"(\d+(?:\.\d+)?)" if part.startswith("~") else re.escape(part)
        pattern += r"\n"
    found = re.fullmatch(pattern, "".join(" ".join(line.split()) + "\n" for line in output.splitlines()))
    if found is None:
        return False
    return all(a / TOLERANCE <= float(b) <= a * TOLERANCE for a, b in zip(figures, found.groups()))


class MemoryGuideTest(unittest.TestCase):
    def assert_shows(self, step, read, patience):
        deadline = time.monotonic() + patience
        while not matches(step.output, output := read()):
            if time.monotonic() >= deadline:
                self.fail(f"$ {step.command}\nThe guide shows:\n{step.output}It printed:\n{output}")
            time.sleep(0.05)

    def output_of(self, command):
        done = guide.run(command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout + done.stderr

    def start(self, step, cleanup):
        log = cleanup.enter_context(tempfile.NamedTemporaryFile())
        program = cleanup.enter_context(subprocess.Popen(guide.shell("exec " + step.command.removesuffix("&")),
                                                         cwd=guide.folder(), stdout=log, stderr=log))
        cleanup.callback(program.terminate)
        self.assert_shows(step, Path(log.name).read_text, patience=30)
        return program.pid

    def test_commands(self):
        for block in guide.blocks()[1:]:
            with self.subTest(block[-1].command), contextlib.ExitStack() as cleanup:
                pid = None
                for step in block:
                    if step.command.endswith("&"):
                        pid = self.start(step, cleanup)
                    else:
                        command = step.command.replace("$!", str(pid))
                        # The counters follow the VM by a tick.
                        self.assert_shows(step, lambda: self.output_of(command), 10 * command.startswith("jstat"))

    def test_the_comparison_tells_differences(self):
        shown = "a ~100 b 7\n…\nend …\n"
        self.assertTrue(matches(shown, "a  110 b 7\nx\ny\nend here\n"))
        for output in "a 200 b 7\nend here\n", "a 100 b 8\nend here\n", "a 100 b 7\nend here\nmore\n":
            self.assertFalse(matches(shown, output), output)
