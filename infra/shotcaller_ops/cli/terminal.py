"""Telling and asking in the user's language, on standard error."""

import sys
import termios

from rich.console import Console

from shotcaller.domain.language import Language, say
from shotcaller_ops.cli.printing import printable

YES = ("y", "yes", "是", "好", "确认", "確認")


class Terminal:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def phrase(self, key: str, /, **values: object) -> str:
        return printable(say(key, self.language, **values))

    def tell(self, key: str, /, **values: object) -> None:
        self._console.print(self.phrase(key, **values))

    def warn(self, text: str) -> None:
        self._console.print(f"! {printable(text)}", style="yellow")

    def ask(self, key: str, /, **values: object) -> str:
        """Empty when there is nobody to answer."""
        self._console.print(self.phrase(key, **values), end=" ", style="bold")
        line = ""
        try:
            line = sys.stdin.buffer.readline().decode(errors="replace")
        finally:
            if not (line and sys.stdin.isatty()):
                self._console.print()
        return line.strip()

    def agrees(self, key: str, /, **values: object) -> bool:
        """What was typed before the question was shown is no answer to it."""
        if sys.stdin.isatty():
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        return self.ask(key, **values).lower() in YES
