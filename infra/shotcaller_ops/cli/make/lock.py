"""The same command, given again while the first is at work, would buy the same thing twice."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shotcaller.domain.encoding import digest
from shotcaller.domain.language import say
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.errors import BadInput, Failed


@contextmanager
def only_maker_of(wish: Wish, folder: Path) -> Iterator[None]:
    """Holds a lock on the request and its output, in the receipts' folder."""
    path = folder / f"{digest(wish.digest, str(wish.target))[:16]}.lock"
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        lock = path.open("w")
    except OSError as error:
        raise BadInput(say("make.no_receipts", wish.language, path=folder, cause=error.strerror)) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failed(say("make.already_running", wish.language), "ALREADY_RUNNING") from None
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
