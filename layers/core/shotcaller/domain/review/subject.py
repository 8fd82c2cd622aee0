"""What a review is about, and which changes to that may be proposed."""

from collections.abc import Sequence
from dataclasses import dataclass

from shotcaller.domain.language import Language
from shotcaller.domain.params import ProductContext
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.changes import Wish, proposal_of
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.proposals import Proposal
from shotcaller.domain.scripts.claims import ClaimPack
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.turns.screening import screened


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What a review is about. `rejected` are the scripts that its user has turned down."""

    brief: Brief
    script: Script | None
    revision: int
    claims: ClaimPack
    language: Language
    rejected: tuple[Script, ...] = ()

    def proposal(self, wishes: Sequence[Wish]) -> Proposal | None:
        if not wishes:
            return None
        if self.script is None:
            raise Refused("this conversation has no script to change")
        proposal = proposal_of(self.script, wishes, self.brief, self.claims, self.language)
        if proposal and proposal.script in self.rejected:
            raise Refused("the user has rejected exactly these changes")
        written = tuple(change.after for change in proposal.changes if change.after) if proposal else ()
        if screened(ProductContext(), Script(written)):
            raise Refused("the changes are against the content policy")
        return proposal
