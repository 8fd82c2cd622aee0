"""Where `make` saves a file."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from shotcaller.domain.ledger.batches import file_name


def place_for(url: str, output: Path, number: int, *, is_image: bool) -> Path:
    """In a folder, the server's name for the file. Only the very name that the user gave is overwritten."""
    served = served_name(url)
    if output.is_dir():
        return output / served.name
    path = output.with_stem(f"{output.stem}-{number}") if number > 1 else output
    if is_image and path.suffix.lower().replace("jpeg", "jpg") != served.suffix:
        path = path.with_suffix(served.suffix)
    return path if path == output else unused(path)


def file_in(output: Path) -> Path:
    """The file itself, or one that stands for the generated names of a folder."""
    return unused(output / "shotcaller.mp4") if os.path.isdir(output) else output  # noqa: PTH112


def numbered(output: Path, number: int, label: str) -> Path:
    """The place for one of several videos."""
    if output.is_dir():
        return unused(output / file_name(number, label))
    return output if number == 1 else unused(output.with_stem(f"{output.stem}-{number}"))


def served_name(url: str) -> Path:
    """From the Content-Disposition that the signed link asks for."""
    return Path(unquote(urlsplit(url).query).partition("UTF-8''")[2].partition("&")[0])


def unused(path: Path) -> Path:
    while os.path.lexists(path):
        path = path.with_stem(f"{path.stem}_")
    return path
