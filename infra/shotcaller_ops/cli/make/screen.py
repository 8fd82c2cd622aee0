"""What `make` shows: the reply as it streams, a question, the plan and the progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.panel import Panel
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Table
from rich.text import Text

from shotcaller.domain.language import Language
from shotcaller.domain.scripts.text import parse_script
from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.printing import printable
from shotcaller_ops.cli.terminal import Terminal

WORKING = ("pending", "claimed", "accepted")


def delivered(task: Json) -> int:
    return sum(segment["status"] == "delivered" for segment in task["segments"])


class Screen(Terminal):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        # The reply, under None, and each script under its index.
        self._streamed: dict[int | None, str] = {}
        self._showing: int | None = None
        self._several = False
        self._warned: set[str] = set()

    def stream(self, event: Json) -> None:
        if event["type"] == "media_status" and event["status"] not in ("ready", "failed"):
            self._console.print(printable(event["message"]), style="dim")
        if event["type"] == "meta":
            self._several = event.get("action") == "batch"
        if event["type"] in ("delta", "script_delta"):
            self._open_part(part := event.get("scriptIndex"))
            self._streamed[part] = self._streamed.get(part, "") + event["text"]
            self._console.print(printable(event["text"]), end="")

    def _open_part(self, part: int | None) -> None:
        """A blank line between the reply and each script, and a heading for each of several scripts."""
        if self._streamed and self._showing == part:
            return
        self._showing = part
        if any(self._streamed.values()):
            self._console.print("\n")
        if self._several and part is not None:
            self._heading("batch.item", part + 1)

    def _heading(self, key: str, number: int) -> None:
        self._console.print(f"── {self.phrase(key, number=number)} ──")

    def finish_turn(self, turn: Json) -> None:
        """Whatever of the answer was not streamed, and the warnings that no earlier turn gave.

        A script that is not the one streamed is shown whole: planning may re-time it, and a turn whose
        stream was lost is written anew.
        """
        streamed, self._streamed = self._streamed, {}
        rest = [turn["reply"]] if streamed.pop(None, "").strip() != turn["reply"].strip() else []
        unseen = {
            index + 1: script["text"]
            for index, script in enumerate(turn["scripts"])
            if parse_script(streamed.get(index, "")).shots != parse_script(script["text"]).shots
        }
        rest += dict.fromkeys(one["notes"] for at, one in enumerate(turn["scripts"], 1) if at not in unseen)
        self._console.print(printable("\n\n".join(["", *filter(None, rest)])) + "\n")
        for number, text in unseen.items():
            self.show_script(text, number)
        for warning in turn["warnings"]:
            if warning not in self._warned:
                self.warn(warning)
        self._warned.update(turn["warnings"])

    def show_script(self, text: str, number: int) -> None:
        self._heading("sheet.default_name", number)
        self._console.print(printable(text) + "\n")

    def show_plan(self, plan: Json, balance: int) -> None:
        facts = {**plan, "count": len(plan.get("items") or plan["segments"]), "balance": balance}
        rows = [
            ("make.row_makes", "batch.makes" if "items" in plan else f"make.makes_{plan['kind']}"),
            ("make.row_model", "make.model_animatic" if plan["provider"] == "animatic" else "make.model"),
        ]
        if plan["referenceImages"]:
            rows.append(("make.row_images", "make.images"))
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", no_wrap=True)
        table.add_column(overflow="fold")
        for label, value in rows:
            table.add_row(self.phrase(label), Text(self.phrase(value, **facts)))
        for label, lines in (*self._segment_rows(plan), *self._remake_rows(plan)):
            table.add_row(self.phrase(label), Text("\n".join(lines)))
        table.add_row(self.phrase("make.row_price"), Text(self.phrase("make.price", **facts), "bold"))
        panel = Panel(table, title=self.phrase("make.plan"), title_align="left", expand=False)
        self._console.print(panel, soft_wrap=False)

    def _segment_rows(self, plan: Json) -> Iterator[tuple[str, list[str]]]:
        if items := plan.get("items"):
            lines = [self.phrase("batch.plan_item", number=at, **item) for at, item in enumerate(items, 1)]
            yield "batch.row_items", lines
            return
        segments, lines = plan["segments"] if plan["kind"] == "video" else [], []
        if len(segments) > 1:
            lengths = " + ".join(f"{segment['keptSeconds']:g}" for segment in segments)
            lines.append(
                self.phrase(f"make.segments_{plan['continuity']}", count=len(segments), lengths=lengths)
            )
        if (ordered := sum(segment["seconds"] for segment in segments)) > plan["seconds"]:
            lines.append(self.phrase("make.trimmed", ordered=ordered))
        if lines:
            yield "make.row_segments", lines

    def _remake_rows(self, plan: Json) -> Iterator[tuple[str, list[str]]]:
        if route := plan.get("remakeRoute"):
            sound = [self.phrase("make.source_sound")] if plan["keepsSourceSound"] else []
            yield "make.row_remake", [self.phrase(f"make.remake_{route}"), *sound]
        if changes := plan["changes"]:
            keys = {False: "make.change", True: "make.derived_change"}
            lines = (self.phrase(keys[one["autoDerived"]], **one) for one in changes)
            yield "make.row_changes", list(dict.fromkeys(lines))

    def _stage(self, task: Json) -> str:
        # Its files are stored a moment before the task ends.
        if task["stitching"] or (task["status"] == "running" and "subtitlesUrl" in task):
            return self.phrase("delivery.stitching")
        if task["status"] == "running" and task["segments"][1:] and task["kind"] == "video":
            return self.phrase("delivery.making", made=delivered(task), count=len(task["segments"]))
        return self.phrase(f"delivery.stage_{task['status']}")

    def show_question(self, turn: Json) -> None:
        asked = turn["clarification"]
        if asked["question"] != turn["reply"]:
            self._console.print(printable(asked["question"]))
        for number, option in enumerate(asked["options"], 1):
            self._console.print(f"  {number}. {printable(option['label'])}")

    @contextmanager
    def progress(self) -> Iterator[Callable[[Json], None]]:
        """A bar on a terminal; elsewhere, a line for each change."""
        label = TextColumn("{task.description}", markup=False)
        columns = (SpinnerColumn(), label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        told: set[str] = set()
        with Progress(*columns, console=self._console, disable=not self._console.is_terminal) as bar:
            row = bar.add_task("", total=100)

            def show(task: Json) -> None:
                stage = self._stage(task)
                bar.update(row, completed=task["progress"], description=stage)
                delayed = (s for s in task["segments"] if "error" in s and s["status"] in WORKING)
                news = [segment["error"]["message"] for segment in delayed]
                for line in (*([] if self._console.is_terminal else [stage]), *news):
                    if line not in told:
                        told.add(line)
                        self._console.print(printable(line))

            yield show
