"""Starts VMs, and runs the tools on them. Tests touch only processes that they have started."""

from __future__ import annotations

import atexit
import contextlib
import functools
import json
import os
import queue
import re
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SIPHON = Path(os.environ.get("SIPHON_HOME", ROOT / "build/jdk"))
HOTSPOT = (SIPHON / "lib/modules").resolve().parent.parent
TOOLS = ("jcmd", "jheap", "jinfo", "jmap", "jps", "jstack", "jstat", "jtop")
PATIENCE_SECONDS = 120
NOBODY = 65534
MB = 1 << 20
ENVIRONMENT = {name: value for name, value in os.environ.items() if not re.search("JAVA_.*OPTIONS|CLASSPATH", name)}
# Prefixes for a command. Each gives it a /tmp of its own; the second also makes it pid 1.
MOUNT_TMP = ("sh", "-c", 'mount -t tmpfs none /tmp && exec "$@"', "-")
PRIVATE_TMP = ("unshare", "--mount", *MOUNT_TMP)
OWN_PIDS = ("unshare", "--pid", "--fork", "--kill-child", "--mount-proc")
CONTAINER = (*OWN_PIDS, *MOUNT_TMP)

Outcome = subprocess.CompletedProcess[str]

needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")
needs_namespaces = unittest.skipUnless(
    subprocess.run([*CONTAINER, "true"], capture_output=True).returncode == 0, "needs the right to make namespaces"
)


def as_user(uid: int, gid: int | None = None) -> tuple[str, ...]:
    return ("setpriv", f"--reuid={uid}", f"--regid={uid if gid is None else gid}", "--clear-groups")


@functools.cache
def scratch() -> Path:
    """Holds the compiled Target and the tools, where other users and processes with a private /tmp find them."""
    folder = Path(tempfile.mkdtemp(prefix="siphon-tools-", dir="/var/tmp"))
    atexit.register(shutil.rmtree, folder)
    folder.chmod(0o755)
    javac = [str(HOTSPOT / "bin/javac"), "--release", "8", "-d", str(folder), str(HERE / "programs/Target.java")]
    subprocess.run(javac, check=True, env=ENVIRONMENT, umask=0o022)
    for name in TOOLS:
        shutil.copy(SIPHON / "bin" / name, folder)
    return folder


def new_folder() -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch()))
    folder.chmod(0o1777)
    return folder


def run(*command: object, **options: Any) -> Outcome:
    options.setdefault("env", ENVIRONMENT)
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options)


def tool(name: str, *arguments: object, prefix: Sequence[str] = (), **options: Any) -> Outcome:
    return run(*prefix, scratch() / name, *arguments, **options)


def stock(name: str, *arguments: object) -> str:
    return run(HOTSPOT / "bin" / name, *arguments, check=True).stdout


def eventually(condition: Callable[[], object]) -> None:
    end = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > end:
            raise AssertionError("the condition never held")
        time.sleep(0.02)


def state_of(pid: int) -> str:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def columns(table: str) -> dict[str, str]:
    """The last row of jstat's output, by header."""
    rows = table.splitlines()
    return dict(zip(rows[0].split(), rows[-1].split(), strict=True))


class Vm:
    """A running programs/Target.java."""

    def __init__(
        self,
        *flags: str,
        home: Path = HOTSPOT,
        prefix: Sequence[str] = (),
        main: Sequence[str] = ("Target",),
        wait: bool = True,
    ) -> None:
        self.folder = new_folder()
        command = [*prefix, str(home / "bin/java"), "-Xmx128m", *flags, "-cp", str(scratch()), *main]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=self.folder, env=ENVIRONMENT
        )
        self.pid = self.process.pid
        self.output: list[str] = []  # All but the answers: thread dumps and logs.
        self.answers: queue.Queue[bool] = queue.Queue()
        self.reader = threading.Thread(target=self.read_output, daemon=True)
        self.reader.start()
        if wait:
            self.await_answer()
        if "--fork" in prefix:
            self.pid = int(run("pgrep", "-P", self.pid).stdout)

    def read_output(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line == "done\n":
                    self.answers.put(True)
                else:
                    self.output.append(line)
        self.answers.put(False)

    def await_answer(self) -> None:
        assert self.answers.get(timeout=PATIENCE_SECONDS), f"the VM has ended: {self.output}"

    def tell(self, *words: str) -> None:
        for word in words:
            print(word, file=self.process.stdin, flush=True)
            self.await_answer()

    @property
    def counter_file(self) -> Path:
        return next(Path("/tmp").glob(f"hsperfdata_*/{self.pid}"))

    @property
    def socket(self) -> Path:
        return Path(f"/tmp/.java_pid{self.pid}")

    @property
    def trigger(self) -> Path:
        return Path(f"/tmp/.attach_pid{self.pid}")

    def stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(PATIENCE_SECONDS)
        self.process.kill()
        self.process.wait()
        self.reader.join()


class ToolTest(unittest.TestCase):
    maxDiff = None

    def start(self, *flags: str, **options: Any) -> Vm:
        vm = Vm(*flags, **options)
        self.addCleanup(vm.stop)
        return vm

    def spawn(self, *command: object) -> subprocess.Popen[str]:
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def ok(self, name: str, *arguments: object, **options: Any) -> str:
        """The tool succeeds and is silent on stderr. Returns its stdout."""
        outcome = tool(name, *arguments, **options)
        self.assertEqual((outcome.returncode, outcome.stderr), (0, ""))
        return outcome.stdout

    def json(self, name: str, *arguments: object) -> Any:
        return json.loads(self.ok(name, "--json", *arguments))

    def fails(self, cause: str, name: str, *arguments: object, **options: Any) -> None:
        """The tool prints nothing on stdout, one line with the cause on stderr, and exits with 1."""
        outcome = tool(name, *arguments, **options)
        self.assertRegex(outcome.stderr, rf"\A{name}: [^\n]*{cause}[^\n]*\n\Z")
        self.assertEqual((outcome.returncode, outcome.stdout), (1, ""))

    def listed(self, pid: int, *options: str, prefix: Sequence[str] = ()) -> str | None:
        """What jps prints after the pid."""
        rows = (line.partition(" ") for line in self.ok("jps", *options, prefix=prefix).splitlines())
        return {number: rest for number, _, rest in rows}.get(str(pid))

    def assertUnharmed(self, vm: Vm) -> None:
        """It still answers, exits in good order, has printed no thread dump and has no trigger file."""
        vm.tell("start")
        self.assertFalse(vm.trigger.exists())
        vm.stop()
        self.assertEqual(vm.process.returncode, 0)
        self.assertNotIn("Full thread dump", "".join(vm.output))
