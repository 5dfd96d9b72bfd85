"""A shell in a tmux server of its own, whose screen a test reads."""

import re
import shlex
import tempfile
from pathlib import Path

from harness import ENVIRONMENT, eventually, run


class Terminal:
    def __init__(self, locale: str = "C.UTF-8") -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.environment = {**ENVIRONMENT, "LC_ALL": locale, "PS1": "$ ", "HISTFILE": ""}
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", 80, "-y", 24, "sh", "-i")

    def tmux(self, *arguments: object) -> str:
        socket = Path(self.folder.name, "socket")
        return run("tmux", "-u", "-S", socket, *arguments, env=self.environment, check=True).stdout

    def close(self) -> None:
        self.tmux("kill-server")
        self.folder.cleanup()

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def start(self, *command: object) -> None:
        self.press(shlex.join(map(str, command)), "Enter")

    def resize(self, columns: int, rows: int) -> None:
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p")

    def expect(self, pattern: str, present: bool = True, pressing: str | None = None) -> None:
        def holds() -> bool:
            if pressing:
                self.press(pressing)
            return bool(re.search(pattern, self.screen(), re.M)) == present

        try:
            eventually(holds)
        except AssertionError:
            raise AssertionError(f"{pattern} is {'not ' * present}on the screen:\n{self.screen()}") from None

    def program(self) -> int:
        """The pid of what the shell runs."""
        return int(run("pgrep", "-P", self.tmux("display-message", "-p", "#{pane_pid}").strip()).stdout)

    def modes(self) -> tuple[str, str]:
        """All that a full-screen program must put back."""
        device = self.tmux("display-message", "-p", "#{pane_tty}").strip()
        flags = self.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}")
        return run("stty", "-g", "-F", device, check=True).stdout, flags
