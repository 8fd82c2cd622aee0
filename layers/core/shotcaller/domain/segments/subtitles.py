"""A finished video's subtitles: a cue for each line. Nothing listens to the result."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from shotcaller.domain.analysis.model import Sentence
from shotcaller.domain.plans import Plan
from shotcaller.domain.scripts.export.subtitles import as_srt
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.pace import speaking_seconds
from shotcaller.domain.scripts.phrasing import in_phrases
from shotcaller.domain.segments.cuts import SECOND
from shotcaller.domain.segments.film import Placed

# Seconds of speech that two rows of text hold, and the least weight of a line that is only a direction.
_LONGEST_CUE = 5
_LIGHTEST = 0.5


def subtitles_of(plan: Plan, clips: Sequence[Placed], heard: Sequence[Sentence] = ()) -> str:
    """What was `heard` in a remake's source, at its own times. Else the script's lines at planned ones."""
    spans = [(one.start, one.end, (Line(one.speaker, one.text),)) for one in heard] or _planned(plan, clips)
    whole, reached = round(sum(clip.seconds for clip in clips) * SECOND), 0
    shots: list[Shot] = []
    for start, end, lines in spans:
        for first, last, line in _cues(round(start * SECOND), min(round(end * SECOND), whole), lines):
            # Where voices overlap, the later cue waits, and may be left no time of its own.
            first = max(first, reached)
            if last <= first and shots:
                shots[-1] = Shot(seconds=shots[-1].seconds, lines=(*shots[-1].lines, line))
                continue
            shots += [Shot(seconds=(first - reached) / SECOND)] if first > reached else []
            reached = max(last, first + 1)
            shots.append(Shot(seconds=(reached - first) / SECOND, lines=(line,)))
    return as_srt(Script(tuple(shots)), plan.language)


def _planned(plan: Plan, clips: Sequence[Placed]) -> list[tuple[float, float, tuple[Line, ...]]]:
    shots = [
        (shot.lines, (shot.seconds or 0) * clip.seconds / clip.planned.kept_seconds)
        for clip in clips
        for shot in plan.part(clip.planned.index).shots or (Shot(seconds=clip.planned.kept_seconds),)
    ]
    edges = pairwise(accumulate((seconds for _, seconds in shots), initial=0.0))
    return [(start, end, lines) for (lines, _), (start, end) in zip(shots, edges, strict=True)]


def _cues(start: int, end: int, lines: Sequence[Line]) -> Iterator[tuple[int, int, Line]]:
    """The milliseconds from `start` to `end`, shared out by how long each phrase takes to say."""
    phrases = in_phrases(lines, _LONGEST_CUE)
    ends = list(accumulate(max(float(speaking_seconds(one.text)), _LIGHTEST) for one in phrases))
    edges = [start, *(start + round((end - start) * reached / ends[-1]) for reached in ends)]
    return zip(edges, edges[1:], phrases, strict=False)
