"""How long words take to say."""

from fractions import Fraction

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Shot

CHARACTERS_A_SECOND = 4
WORDS_A_SECOND = 3

_DIRECTION = lazy(r"[(（\[【〔][^()（）\[\]【】〔〕]*+[)）\]】〕]")
# Kana and hangul are a syllable each too, and so is a digit among them: 199 is no quicker than 一九九.
_SYLLABLE = lazy(rf"{HAN.pattern}|[\u3041-\u30fa\uac00-\ud7a3〇\d]")
_WORD = lazy(r"[^\W_]++(?:(?:['’-]|\.(?![A-Z][a-z])|(?<=\d)[,:](?=\d))[^\W_]++)*+")


def speaking_seconds(text: str) -> Fraction:
    """Punctuation and stage directions take no time."""
    spoken, characters = _without_directions(text), 0
    if in_characters(spoken):
        spoken, characters = _SYLLABLE.subn(" ", spoken)
    return Fraction(characters, CHARACTERS_A_SECOND) + Fraction(len(_WORD.findall(spoken)), WORDS_A_SECOND)


def spoken_in(shot: Shot) -> Fraction:
    return sum((speaking_seconds(line.text) for line in shot.lines), Fraction(0))


def in_characters(text: str) -> bool:
    """Whether the speech is measured in characters, and not in words."""
    return any(not found[0].isdecimal() for found in _SYLLABLE.finditer(_without_directions(text)))


def _without_directions(text: str) -> str:
    """One may hold another: (laughs (softly))."""
    return _DIRECTION.sub(" ", _DIRECTION.sub(" ", text))
