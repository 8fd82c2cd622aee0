"""The reply to the user, passed on as it arrives."""

from shotcaller.domain.reply.headings import shot_mark
from shotcaller.domain.reply.meta import json_object, read_action
from shotcaller.domain.reply.rows import FENCE, has_role, opens_json
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import vocabulary

_DECORATION = " \t\r#>*-`~【["
_SCRIPT_WORDS = (*vocabulary()["patterns"]["shot"], *vocabulary()["labels"]["notes"])
_LONGEST_DOUBT = 24
_CUT_META = lazy(r'\s*\{\s*"action"[^}]*')


class Prose:
    """Trims the reply, and drops fences and stray JSON lines from it.

    Only a line that starts like one of those waits for its end. Where a script may follow, everything from
    a line that looks like script is set `aside`, until it is known whether the model forgot the marker.
    """

    def __init__(self, *, keep_fences: bool, expect_script: bool, in_fence: bool = False) -> None:
        self._keep_fences = keep_fences
        self._in_fence = in_fence
        self._expect_script = expect_script
        self._line: list[str] = []
        self._streaming = self._waiting = self._begun = False
        self._space: list[str] = []
        self._aside: list[str] = []

    @property
    def in_word(self) -> bool:
        return self._streaming and not any(self._space)

    def feed(self, text: str) -> str:
        return "".join(map(self._take, text))

    def take_script(self) -> str:
        """What was set aside, if it has shots."""
        text = "".join(self._aside + self._line)
        if not (self._expect_script and any(map(shot_mark, text.split("\n")))):
            return ""
        self._aside, self._line = [], []
        return text

    def close(self) -> str:
        """Whatever is still held. Decoration alone on the last line belonged to a marker."""
        self._expect_script = False
        held, self._aside = "".join(self._aside), []
        shown = self.feed(held)
        line = "".join(self._line)
        kept = line.strip(_DECORATION) or (self._keep_fences and FENCE.fullmatch(line))
        if not kept or _CUT_META.fullmatch(line):
            self._line = []
        return shown + self._end_line()

    def _take(self, char: str) -> str:
        if self._aside:
            self._aside.append(char)
            return ""
        if self._streaming:
            self._streaming = char != "\n"
            return self._show(char)
        self._line.append(char)
        if char == "\n":
            return self._end_line()
        if self._waiting or self._in_doubt():
            return ""
        line, self._line, self._streaming = "".join(self._line), [], True
        return self._show(line)

    def _in_doubt(self) -> bool:
        line = "".join(self._line).lower()
        start = line.lstrip(_DECORATION)
        words = ("{", *_SCRIPT_WORDS) if self._expect_script else ("{",)
        self._waiting = start.startswith(words) or line.lstrip().startswith(("```", "~~~"))
        return self._waiting or (len(line) < _LONGEST_DOUBT and any(word.startswith(start) for word in words))

    def _end_line(self) -> str:
        line, self._line = "".join(self._line), []
        self._streaming = self._waiting = False
        if FENCE.fullmatch(line) and (self._in_fence or not self._keep_fences):
            self._in_fence = False
            return ""
        if opens_json(line) and read_action(json_object(line)):
            return ""
        if self._expect_script and (shot_mark(line) or has_role(line, "notes")):
            self._aside.append(line)
            return ""
        return self._show(line)

    def _show(self, text: str) -> str:
        """Space waits for the text after it, so that the reply neither begins nor ends with any."""
        words = text.rstrip()
        if not words:
            self._space.append(text)
            return ""
        shown = "".join(self._space) + words if self._begun else words.lstrip()
        self._space, self._begun = [text[len(words) :]], True
        return shown
