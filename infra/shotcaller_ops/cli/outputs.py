"""Where a command writes: checked before the work, and then written whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shotcaller.domain.language import Language, say
from shotcaller_ops.errors import BadInput

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov")


def real(path: Path) -> Path:
    """As `Path.resolve`, which raises at a loop of links."""
    return Path(os.path.realpath(path))


def check_output(output: Path, inputs: Iterable[Path | str], language: Language) -> None:
    """Before the work, since finding out later may be after paying. An input of `-` is standard input."""
    for file in inputs:
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(0) if file == "-" else Path(file).stat()):
                raise BadInput(say("cli.own_input", language, path=output))
    if cause := why_unwritable(output):
        raise BadInput(say("cli.cannot_write", language, path=output, cause=cause))


def why_unwritable(output: Path) -> str | None:
    """Tries its folder, since permissions do not show a read-only disk or a name that is too long."""
    try:
        _require_replaceable(target := real(output))
        (probe := _draft_of(target)).touch()
        probe.unlink()
    except OSError as error:
        return error.strerror
    return None


@contextmanager
def written_whole(output: Path) -> Iterator[Path]:
    """A draft to write, which takes the output's place if nothing is raised."""
    draft = _draft_of(target := real(output))
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _require_replaceable(target: Path) -> None:
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(target.stat().st_mode):
            raise OSError(errno.EINVAL, "it is not a file")
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _draft_of(target: Path) -> Path:
    return target.parent / f".shotcaller-{os.urandom(4).hex()}.part"
