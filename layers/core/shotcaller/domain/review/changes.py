"""Making a proposal of the changes that are wished for, and what code checks before a user sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shotcaller.domain.language import Language, say
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.proposals import Action, Change, Proposal
from shotcaller.domain.scripts.canonical import is_too_long
from shotcaller.domain.scripts.claims import ClaimPack, find_claims
from shotcaller.domain.scripts.edits import ShotEdit, with_shot
from shotcaller.domain.scripts.fidelity import differences
from shotcaller.domain.scripts.fit import overruns
from shotcaller.domain.scripts.model import Script, Shot


@dataclass(frozen=True, slots=True)
class Wish:
    """`shot` is a number in the reviewed revision, however the other changes move it."""

    action: Action
    shot: int
    edit: ShotEdit
    reason: str


def proposal_of(
    before: Script, wishes: Sequence[Wish], brief: Brief, claims: ClaimPack, language: Language
) -> Proposal | None:
    """Raises `Refused` for changes that cannot be shown. None where they change nothing."""
    changes = tuple(change for wish in wishes if (change := _change(before, wish)).before != change.after)
    if not changes:
        return None
    _check_scope(changes, brief)
    after = _applied(before, changes)
    _check_fit(before, after)
    if is_too_long(after, language):
        raise Refused("the script would be too long")
    known = {(claim.words, claim.kind) for claim in find_claims(before, claims)}
    warnings = [
        one.worded(language) for one in find_claims(after, claims) if (one.words, one.kind) not in known
    ]
    if before.seconds and after.seconds and before.seconds != after.seconds:
        warnings.append(say("review.other_length", language, before=before.seconds, after=after.seconds))
    return Proposal(after, changes, differences(before, after), tuple(warnings))


def _change(script: Script, wish: Wish) -> Change:
    first = 0 if wish.action == "insert_after" else 1
    if not first <= wish.shot <= len(script.shots):
        raise Refused(f"there is no shot {wish.shot}: the script has {len(script.shots)}")
    if wish.action == "insert_after":
        if not (wish.edit.seconds and wish.edit.visual):
            raise Refused("a new shot needs seconds and a visual")
        return Change(
            wish.action, wish.shot, None, with_shot(Script((Shot(),)), 1, wish.edit).shots[0], wish.reason
        )
    after = with_shot(script, wish.shot, wish.edit).shots[wish.shot - 1] if wish.action == "edit" else None
    return Change(wish.action, wish.shot, script.shots[wish.shot - 1], after, wish.reason)


def _check_scope(changes: Sequence[Change], brief: Brief) -> None:
    """Any shot that is not kept may give or take time. Only those of the brief may change otherwise."""
    scope = brief.shots
    for change in changes:
        old, new = change.before, change.after
        if old and change.shot in brief.kept:
            raise Refused(f"the user wants shot {change.shot} left as it is")
        retimed = old and new and new == replace(old, seconds=new.seconds)
        near = {change.shot, change.shot + 1} if change.action == "insert_after" else {change.shot}
        if scope and not retimed and near.isdisjoint(scope):
            raise Refused(f"shot {change.shot} is outside the brief, which covers {list(scope)}")


def _applied(script: Script, changes: Sequence[Change]) -> Script:
    replaced = {change.shot: change.after for change in changes if change.before}
    if len(replaced) < sum(change.before is not None for change in changes):
        raise Refused("give one change for each shot")
    shots: list[Shot | None] = []
    for number, shot in enumerate((None, *script.shots)):
        shots.append(replaced.get(number, shot))
        shots += [change.after for change in changes if change.shot == number and not change.before]
    if not any(shots):
        raise Refused("no shot would be left")
    return replace(script, shots=tuple(filter(None, shots)))


def _check_fit(before: Script, after: Script) -> None:
    """A shot that is left as it was may stay as crowded as it was."""
    if crowded := [one for one in overruns(after) if after.shots[one.shot - 1] not in before.shots]:
        raise Refused("in the changed script: " + " ".join(one.worded("en") for one in crowded))
