"""A note of each confirmed purchase whose result is not saved yet, so that a later run can finish it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from shotcaller.domain.encoding import decode, encode
from shotcaller_ops.cli.client import Json
from shotcaller_ops.errors import Failed


@dataclass(frozen=True, slots=True)
class Receipt:
    """`output` is a file, or the folder for a generated name. `wish` is the digest of the request.

    `plan_hash` is that of the plan which was shown. An earlier release's receipts have none.
    """

    run_id: str
    step_id: str
    wish: str
    message: str
    output: str
    plan_hash: str | None = None

    def is_for(self, bought: Json) -> bool:
        """A task or batch whose plan was edited elsewhere is saved, and no further attempt is made at it."""
        return self.plan_hash in (None, bought["planHash"])


class Receipts:
    """A receipt is locked while a `make` is working on it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def keeping(self, receipt: Receipt) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        fresh = self._path(receipt).with_suffix(".new")
        with fresh.open("w", encoding="utf-8", errors="surrogateescape") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write(encode(receipt))
            file.flush()
            os.fsync(file.fileno())
            fresh.replace(self._path(receipt))
            yield

    def left_behind(self) -> Iterator[Receipt]:
        """Each is locked until the next is asked for."""
        for path in sorted(self._folder.glob("*.json")):
            with suppress(BlockingIOError, FileNotFoundError), path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if path.exists():
                    yield _read(path)

    def discard(self, receipt: Receipt) -> None:
        self._path(receipt).unlink(missing_ok=True)
        for note in self._folder.glob(f"{receipt.run_id}.*.saved"):
            note.unlink(missing_ok=True)

    def note_saved(self, receipt: Receipt, task_id: str, path: Path) -> None:
        """One of a batch's videos, which a later run need not save again."""
        self._note(receipt, task_id).write_bytes(os.fsencode(path))

    def saved(self, receipt: Receipt, task_id: str) -> Path | None:
        note = self._note(receipt, task_id)
        return Path(os.fsdecode(note.read_bytes())) if note.exists() else None

    def _path(self, receipt: Receipt) -> Path:
        return self._folder / f"{receipt.run_id}.json"

    def _note(self, receipt: Receipt, task_id: str) -> Path:
        return self._folder / f"{receipt.run_id}.{task_id}.saved"


def _read(path: Path) -> Receipt:
    """One that was passed over might be bought again."""
    try:
        return decode(Receipt, path.read_bytes())
    except (ValueError, KeyError) as error:
        raise Failed(
            f"The receipt {path} is damaged. Look for its run in the console, then delete it."
        ) from error
