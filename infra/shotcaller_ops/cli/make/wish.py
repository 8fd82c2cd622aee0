"""What `make` was asked for, checked before anything starts."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from shotcaller.domain.encoding import digest
from shotcaller.domain.language import Language, detect_language, say
from shotcaller.domain.plans import MAX_ITEMS
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.services.uploads import MAX_IMAGE_MB, MAX_VIDEO_MB
from shotcaller_ops.cli.make.file_names import file_in
from shotcaller_ops.cli.outputs import check_output, real
from shotcaller_ops.cli.script.files import read_path
from shotcaller_ops.errors import BadInput

_NAME_CHARS = 200


@dataclass(frozen=True, slots=True)
class Wish:
    """A file gives one `script`, or several `scripts` with their names, and the `warnings` of its reading."""

    message: str
    images: tuple[Path, ...]
    seconds: int | None
    ratio: str | None
    output: Path | None
    video: Path | None = None
    skills: tuple[str, ...] = ()
    category: str | None = None
    chain: bool = False
    script_file: Path | None = None
    script: str | None = None
    warnings: tuple[str, ...] = ()
    scripts: tuple[tuple[str, str], ...] = ()

    def with_script(self, path: Path) -> "Wish":
        """Beside a script, the message may be left out. Several scripts are a batch."""
        reading = read_path(str(path))
        language = reading.language
        if (count := len(reading.variants)) > MAX_ITEMS:
            raise BadInput(f"{path}: {say('batch.too_many', language, count=count, most=MAX_ITEMS)}")
        named = tuple(
            (one.name[:_NAME_CHARS], render_script(one.script, language)) for one in reading.variants
        )
        return replace(
            self,
            message=self.message if self.message.strip() else say("make.from_script", language),
            script_file=path,
            script=named[0][1] if count == 1 else None,
            scripts=named if count > 1 else (),
            warnings=tuple(reading.warnings(language)),
        )

    @property
    def language(self) -> Language:
        return detect_language(self.message)

    @property
    def digest(self) -> str:
        """The same for the same request, wherever it is saved. Receipts keep it, so it must not change."""
        first = (self.message, [str(file.resolve()) for file in self.files], self.seconds, self.ratio)
        more = (self.skills, self.category, self.chain, self.script)
        return digest(*first, *(more if any(more) else ()), *self.scripts)

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.images, self.video) if self.video else self.images

    @property
    def turn(self) -> dict[str, object]:
        """The request's body, without its assets."""
        params = {"seconds": self.seconds, "ratio": self.ratio, "continuity": "chain" if self.chain else None}
        skills = [{"id": skill} for skill in self.skills]
        return {
            "message": self.message,
            "script": self.script,
            "scripts": [{"name": name, "script": text} for name, text in self.scripts] or None,
            "skills": skills,
            "categoryId": self.category,
            "params": params,
        }

    @property
    def target(self) -> Path:
        """The file to write, or the folder for a generated name."""
        return real(self.output or Path())

    def check(self) -> None:
        if not self.message.strip() or any("\ud800" <= char <= "\udfff" for char in self.message):
            raise BadInput(say("make.no_message", self.language))
        for image in self.images:
            self._check_input(image, MAX_IMAGE_MB)
        if self.video:
            self._check_input(self.video, MAX_VIDEO_MB)
        inputs = (*self.files, self.script_file) if self.script_file else self.files
        check_output(file_in(self.output or Path()), inputs, self.language)

    def _check_input(self, file: Path, megabytes: int) -> None:
        if not (os.access(file, os.R_OK) and file.is_file() and file.stat().st_size):
            raise BadInput(say("make.no_file", self.language, path=file))
        if file.stat().st_size > megabytes * 2**20:
            raise BadInput(say("make.too_large", self.language, path=file, limit=megabytes))
