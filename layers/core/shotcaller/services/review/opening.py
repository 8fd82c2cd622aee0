"""Beginning a review."""

from dataclasses import dataclass

from shotcaller import packs
from shotcaller.domain.encoding import digest, encode
from shotcaller.domain.language import detect_language
from shotcaller.domain.ledger.beginnings import new_conversation, new_run
from shotcaller.domain.ledger.conversations import Conversation, Work
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.params import Params
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.briefing import read_brief
from shotcaller.domain.review.phases import Case, briefed
from shotcaller.domain.review.records import Limits, Policy, Review
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.turns.remembered import title_of
from shotcaller.ports.queue import Queue
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import stash
from shotcaller.services.records import owned, transact
from shotcaller.services.review.cases import load_case, shots_in, woken

LIMITS = Limits()
_UNSTATED = Brief()


@dataclass(frozen=True, slots=True)
class ReviewRequest:
    """`subject` is a conversation's id, or a script to begin one with."""

    subject: str | Script
    request: str
    given: Brief
    client_id: str | None


def start_review(deps: Deps, queue: Queue, user_id: str, asked: ReviewRequest) -> Case:
    """The same `client_id` gives the same review."""
    run_id = f"run_{digest('review', user_id, asked.client_id)[:24]}" if asked.client_id else new_id("run")

    def attempt() -> Case:
        if earlier := asked.client_id and deps.ledger.get(Review, run_id):
            if earlier.request != asked.request:
                raise Problem("review.id_reused")
            return load_case(deps, run_id)
        if isinstance(asked.subject, str):
            conversation = owned(deps, Conversation, asked.subject, user_id)
        else:
            conversation = _holding(deps, user_id, asked.subject, asked.request)
        case = opened(deps, conversation, asked.request, asked.given, run_id)
        deps.ledger.commit(case.review, case.run, *([] if conversation.version else [conversation]))
        return woken(queue, case)

    return transact(attempt)


def opened(
    deps: Deps, conversation: Conversation, request: str, given: Brief = _UNSTATED, run_id: str = ""
) -> Case:
    """Not yet committed. Its policy is stored with it, and holds until it ends."""
    now, owner, run_id = deps.now(), conversation.owner, run_id or new_id("run")
    language = detect_language(request, conversation.language)
    frozen = Policy(packs.text("policy/review.md").strip(), LIMITS)
    run = new_run(
        run_id,
        owner,
        conversation.id,
        language,
        digest(request),
        now,
        kind="review",
        policy_hash=digest(encode(frozen)),
    )
    review = Review(
        id=run_id,
        owner=owner,
        created_at=now,
        conversation_id=conversation.id,
        language=language,
        request=request,
        given=given,
        policy=stash(deps, owner, frozen),
        due=now,
    )
    brief = read_brief(request, given, shots_in(deps, conversation), language)
    return briefed(
        Case(review, run, now).with_new_step("brief", "running"), brief, conversation.script_revision
    )


def _holding(deps: Deps, user_id: str, script: Script, request: str) -> Conversation:
    now = deps.now()
    conversation = new_conversation(user_id, title_of(request), detect_language(request), now)
    work = Work(stash(deps, user_id, script), "video", Params(), (), degraded=False, own=True)
    return conversation.with_work(work, conversation.script_topic(), "brought", now)
