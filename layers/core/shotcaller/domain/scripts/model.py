from dataclasses import dataclass

# In seconds.
LONGEST_SHOT = 60


@dataclass(frozen=True, slots=True)
class Line:
    """Something spoken. The speaker is empty where the script names none."""

    speaker: str
    text: str


@dataclass(frozen=True, slots=True)
class Field:
    """Anything else that a shot says (camera, light, sound, captions), under its author's label."""

    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Shot:
    title: str = ""
    seconds: float | None = None
    visual: str = ""
    lines: tuple[Line, ...] = ()
    fields: tuple[Field, ...] = ()

    @property
    def texts(self) -> tuple[str, ...]:
        """All its words, without speakers and labels."""
        return (self.title, self.visual, *(line.text for line in self.lines), *(f.text for f in self.fields))


@dataclass(frozen=True, slots=True)
class Script:
    """`notes` hold for the whole film. A free-form prompt is a script of notes alone."""

    shots: tuple[Shot, ...] = ()
    notes: str = ""

    @property
    def seconds(self) -> float | None:
        """The length that the script states, if every shot states its own."""
        stated = [shot.seconds for shot in self.shots if shot.seconds]
        return round(sum(stated), 1) if stated and len(stated) == len(self.shots) else None
