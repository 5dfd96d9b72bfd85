#!/usr/bin/env python3
"""Runs every tool on each collector of the given JDKs, and prints the table of docs/tools.md.

Usage: tests/tools/release_matrix.py JDK_HOME...
"""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path

from harness import MB, Vm, run, tool

UNLOCK = "-XX:+UnlockExperimentalVMOptions"
COLLECTORS = {
    "Serial": ["-XX:+UseSerialGC"],
    "Parallel": ["-XX:+UseParallelGC"],
    "CMS": ["-XX:+UseConcMarkSweepGC"],
    "G1": ["-XX:+UseG1GC"],
    "ZGC": [UNLOCK, "-XX:+UseZGC"],
    "ZGC, generational flag": ["-XX:+UseZGC", "-XX:+ZGenerational"],
    "Shenandoah": [UNLOCK, "-XX:+UseShenandoahGC"],
    "Epsilon": [UNLOCK, "-XX:+UseEpsilonGC"],
}


def output(name: str, *arguments: object) -> str:
    outcome = tool(name, *arguments)
    return outcome.stdout if outcome.returncode == 0 and not outcome.stderr else ""


def failures(home: Path, flags: list[str], version: str) -> list[str]:
    is_jdk8, is_jdk11 = version.startswith("1.8"), version.startswith("11")
    log = ["-XX:+PrintGCApplicationStoppedTime" if is_jdk8 else "-Xlog:safepoint"]
    # The VM is to take no safepoints of its own accord.
    log += ["-XX:+UnlockDiagnosticVMOptions", "-XX:GuaranteedSafepointInterval=0"]
    log += ["-XX:-UseBiasedLocking"] if is_jdk8 or is_jdk11 else []
    vm = Vm("-Xms128m", *flags, *log, home=home)
    logged_at_start = len(vm.output)

    def heap() -> dict[str, int]:
        return dict(json.loads(output("jmap", "-heap", "--json", vm.pid))["heap"])

    def takes_no_safepoint() -> bool:
        vm.tell("start")
        return len(vm.output) == logged_at_start

    def heap_rises() -> bool:
        before = heap()
        vm.tell("allocate")
        return before["max"] == 128 * MB and 10 * MB <= heap()["used"] - before["used"] <= 14 * MB

    def jstat_equals_stock() -> bool:
        own = ["--jdk8"] if is_jdk8 else []
        copy = vm.folder / "counters"
        copy.write_bytes(vm.counter_file.read_bytes())
        for report in output("jstat", "-options").split() if "-XX:+UseG1GC" in flags else ["-gc"]:
            ours = output("jstat", report, *own, f"file:{copy}")
            theirs = run(home / "bin/jstat", report, f"file:{copy}").stdout
            if ours.split() != theirs.split() if is_jdk11 else ours != theirs:  # 11 has narrower columns.
                return False
        return True

    checks: dict[str, Callable[[], object]] = {
        "jps": lambda: f"{vm.pid} Target" in output("jps").splitlines(),
        "jstat": lambda: len(output("jstat", "-gcutil", vm.pid, 1, 2).splitlines()) == 3,
        "jmap -heap": lambda: re.search(r"Heap Usage:[\s\S]*used", output("jmap", "-heap", vm.pid)),
        "safepoint": takes_no_safepoint,
        "heap use": heap_rises,
        "jstat bytes": jstat_equals_stock,
        "jstack": lambda: "Target.main" in output("jstack", "-l", vm.pid),
        "safepoint log": lambda: not takes_no_safepoint(),
        "jcmd": lambda: "JDK" in output("jcmd", vm.pid, "VM.version"),
        "jinfo": lambda: json.loads(output("jinfo", "--json", vm.pid))["flags"]["MaxHeapSize"] == 128 * MB,
        "jmap -histo": lambda: json.loads(output("jmap", "-histo:live", "--json", vm.pid))["size"] > 10 * MB,
        "jmap -dump": lambda: output("jmap", f"-dump:file={vm.folder}/dump", vm.pid),
        "jmap -clstats": lambda: output("jmap", "-clstats", vm.pid),
        "jmap -finalizerinfo": lambda: output("jmap", "-finalizerinfo", vm.pid),
    }
    try:
        return [name for name, check in checks.items() if not check()]
    finally:
        vm.stop()


def main() -> int:
    print(f"| Release | {' | '.join(COLLECTORS)} |\n|{'---|' * (len(COLLECTORS) + 1)}")
    all_pass = True
    for home in map(Path, sys.argv[1:]):
        version = run(home / "bin/java", "-version").stderr.split('"')[1]
        cells = []
        for flags in COLLECTORS.values():
            trial = run(home / "bin/java", *flags, "-version")
            if trial.returncode != 0 or "Ignoring option" in trial.stderr:
                cells.append("-")
                continue
            failed = failures(home, flags, version)
            cells.append(f"fails: {', '.join(failed)}" if failed else "yes")
            all_pass = all_pass and not failed
        print(f"| {version} | {' | '.join(cells)} |", flush=True)
    return 0 if all_pass else 1


if __name__ == "__main__":
    sys.exit(main())
