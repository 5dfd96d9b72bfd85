#!/usr/bin/env python3
"""Runs each mode of examples/Symptoms.java under jtop in tmux, and checks the findings and jtop's own CPU time.

Usage: tests/tools/jtop_symptoms.py JDK_HOME [VM_FLAG...]

It takes up to a minute, and wants a machine that is not overloaded.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ENVIRONMENT, HOTSPOT, ROOT, eventually, run, scratch, tool
from terminal import Terminal

FINDINGS = {
    "healthy": None,
    "leak": "leak",
    "overflow": "overflow",
    "metaspace": "metaspace",
    "thrash": "gc-time",
    "systemgc": "system-gc",
}
SECONDS = 55


def cpu_seconds(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def check(mode: str) -> bool:
    java = [f"{sys.argv[1]}/bin/java", "-Xmx128m", *sys.argv[2:], "-cp", str(scratch()), "Symptoms", mode]
    terminal = Terminal()
    with subprocess.Popen(java, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as vm:
        try:
            eventually(lambda: tool("jstat", "-gc", vm.pid).returncode == 0)
            terminal.resize(120, 30)
            terminal.start(scratch() / "jtop", vm.pid)
            terminal.expect("^q quit")
            jtop = terminal.program()
            start, cpu_at_start = time.monotonic(), cpu_seconds(jtop)
            found: set[str] = set()
            while FINDINGS[mode] not in found and time.monotonic() < start + SECONDS:
                time.sleep(2)
                found.update(re.findall(r" !([a-z-]+)", terminal.screen()))
            seconds = time.monotonic() - start
            percent = 100 * (cpu_seconds(jtop) - cpu_at_start) / seconds
            passed = percent < 1 and (FINDINGS[mode] in found if FINDINGS[mode] else not found)
            print(f"{'ok' if passed else 'FAILED':6} {mode:9} {seconds:2.0f} s, {percent:.2f} % CPU:", *sorted(found))
            if not passed:
                print(terminal.screen())
            return passed
        finally:
            vm.terminate()
            terminal.close()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if re.search("ZGC|Shenandoah", " ".join(sys.argv[2:])):
        del FINDINGS["overflow"]  # They have no survivor spaces.
    if "-XX:+UseZGC" in sys.argv:
        del FINDINGS["leak"]  # Only its generational form publishes what a collection leaves.
    run(HOTSPOT / "bin/javac", "-d", scratch(), "-cp", ROOT / "examples", ROOT / "examples/Symptoms.java", check=True)
    with ThreadPoolExecutor(len(FINDINGS)) as pool:
        sys.exit(not all(list(pool.map(check, FINDINGS))))
