"""A script, its measurements and a run, as passages that a finding can cite."""

from collections.abc import Iterator, Sequence

from shotcaller.domain.analysis.model import Analysis
from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Failure
from shotcaller.domain.review.evidence import Citation, Finding, Passage
from shotcaller.domain.review.rewording import reworded
from shotcaller.domain.review.subject import Subject
from shotcaller.domain.scripts.canonical import render_shot
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.fit import assess
from shotcaller.domain.scripts.model import Script


def of_script(script: Script, revision: int, language: Language) -> dict[int, Passage]:
    """By shot. The notes are 0."""
    title = say("review.title_notes", language, revision=revision)
    notes = {0: Passage(f"script:{revision}:notes", title, script.notes)} if script.notes else {}
    return notes | {
        number: Passage(
            f"script:{revision}:{number}",
            say("review.title_shot", language, revision=revision, shot=number),
            render_shot(number, shot, language),
        )
        for number, shot in enumerate(script.shots, 1)
    }


def of_timing(script: Script, revision: int, language: Language) -> dict[int, Passage]:
    """By shot. The whole is 0."""
    fit, title = assess(script, None), say("review.title_measured", language, revision=revision)
    seconds = round(sum(shot.window for shot in fit.shots), 1)
    texts = {0: say("review.measured", language, shots=len(fit.shots), seconds=seconds, over=len(fit.issues))}
    for shot in fit.shots:
        told = say("review.timed", language, shot=shot.shot, seconds=shot.window, spoken=shot.seconds_needed)
        texts[shot.shot] = f"{told} {shot.worded(language)}" if shot.filled > 1 else told
    return {shot: Passage(f"fit:{revision}:{shot or 'all'}", title, text) for shot, text in texts.items()}


def of_checks(script: Script, subject: Subject) -> list[Passage]:
    revision, language = subject.revision, subject.language
    title = say("review.title_claim", language, revision=revision)
    claims = enumerate(find_claims(script, subject.claims), 1)
    risky = [Passage(f"claim:{revision}:{number}", title, claim.worded(language)) for number, claim in claims]
    return [*of_timing(script, revision, language).values(), *risky]


def of_analysis(analysis: Analysis, language: Language) -> Iterator[Passage]:
    title = say("review.title_reference", language)
    whole = say("review.reference", language, shots=len(analysis.shots), seconds=analysis.duration)
    yield Passage("reference:all", title, f"{whole} {analysis.style_summary}".strip())
    for number, shot in enumerate(analysis.shots, 1):
        told = say("review.reference_shot", language, shot=number, start=shot.start, seconds=shot.duration)
        parts = (told, shot.title, shot.description, shot.copywriting)
        yield Passage(f"reference:{number}", title, "\n".join(filter(None, parts)))


def of_run(run: Run, language: Language) -> Passage:
    steps = "; ".join(f"{step.title}: {step.status}{_why(step.error, language)}" for step in run.steps)
    batch = next((f" ({step.batch_id})" for step in run.steps if step.batch_id), "")
    text = say("review.run", language, at=_when(run), status=run.status, steps=steps)
    return Passage(run.id, say("review.title_run", language, id=run.id) + batch, text)


def of_task(task: Task, language: Language) -> Passage:
    segments = "; ".join(f"{one.index + 1}: {one.status}{_why(one.error, language)}" for one in task.segments)
    status = task.status + _why(task.stitching.error if task.stitching else None, language)
    paid = sum(segment.credits for segment in task.segments if segment.file)
    text = say("review.task", language, attempt=task.attempt, status=status, segments=segments, paid=paid)
    return Passage(task.id, say("review.title_task", language, id=task.id), text)


def failures(run: Run, tasks: Sequence[Task], language: Language) -> Iterator[Finding]:
    """What went wrong in a run: where, as its user would call it, and how."""

    def found(where: str, error: Failure, passage: Passage, **facts: int) -> Finding:
        title, why = say(where, language, at=_when(run), **facts), reworded(error, language)
        text = say("review.failure", language, title=title, why=why)
        return Finding(text, (Citation.of(passage, f"{error.code}: {why}"),))

    where = "review.batch_item" if any(step.batch_id for step in run.steps) else "review.order"
    for number, task in enumerate(tasks, 1):
        if task.error and task.status in ("failed", "uncertain"):
            yield found(where, task.error, of_task(task, language), number=number, count=len(tasks))
    for step in run.steps:
        if step.error and step.status == "failed" and not tasks:
            yield found("review.order", step.error, of_run(run, language))


def _when(run: Run) -> str:
    return f"{run.created_at:%Y-%m-%d %H:%M} UTC"


def _why(error: Failure | None, language: Language) -> str:
    return f" ({error.error_class}, {error.code}: {reworded(error, language)})" if error else ""
