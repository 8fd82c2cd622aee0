"""Reading what a conversation holds."""

from dataclasses import replace

from shotcaller.domain.batch_planning import variants_of
from shotcaller.domain.ledger.conversations import Conversation, Exchange, Topic, Work
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.memory.focus import Focus, focus_of, nth
from shotcaller.domain.memory.recall import EXCHANGES_SHOWN
from shotcaller.domain.orders import Reference
from shotcaller.domain.plans import BatchPlan
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.turns.intent import Intent, understand
from shotcaller.domain.turns.result import TurnResult
from shotcaller.domain.turns.turn import Context, Earlier, Pending, Turn
from shotcaller.services import library
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.preferences import preferences_of
from shotcaller.services.records import existing
from shotcaller.services.scripts.revisions import revision_of
from shotcaller.services.uploads import frozen


def open_question(deps: Deps, conversation: Conversation) -> Run | None:
    asking = existing(deps, Run, conversation.question_run_id) if conversation.question_run_id else None
    return asking if asking and asking.interrupts[-1].status == "open" else None


def read_turn(
    deps: Deps, conversation: Conversation, turn: Turn, asking: Run | None
) -> tuple[Context, Intent]:
    """The turn as the rules read it. An undo has the previous revision in hand."""
    context = _context(deps, conversation, turn, asking)
    intent = understand(turn, context, deps.catalogue)
    if intent.route.reason == "undo" and conversation.script_revision > 1:
        earlier = revision_of(deps, conversation, conversation.script_revision - 1)
        focus = Focus(conversation.script_topic(earlier.topic_id))
        context = replace(
            context, focus=focus, work=earlier.work, script=fetch(deps, Script, earlier.work.script)
        )
        intent = understand(replace(turn, script=None), context, deps.catalogue, intent.route)
        intent = replace(intent, as_written=True)
    return context, intent


def _context(deps: Deps, conversation: Conversation, turn: Turn, asking: Run | None) -> Context:
    preferences = preferences_of(deps, conversation.owner)
    context = Context(library=library.current(deps), usual=preferences.usual)
    if not (conversation.turns or conversation.work):
        return context
    if conversation.work and not conversation.topics:
        conversation = conversation.with_work(
            conversation.work, conversation.script_topic(), "written", deps.now()
        )
    running = conversation.running
    uploads = bool(turn.references) and not (running and running.has_exactly(turn.references))
    focus = focus_of(conversation, turn.message, turn.topic_id, uploads=uploads)
    work = _work(deps, conversation, focus.topic) if focus.topic else None
    recent = deps.ledger.latest(Exchange, conversation.id, EXCHANGES_SHOWN).items
    offering = (
        existing(deps, Run, focus.topic.choice_run_id) if focus.topic and focus.topic.choice_run_id else None
    )
    several = _several(deps, offering) if offering else ()
    batch_waits = bool(offering and offering.steps[-1].kind == "batch" and _pending(deps, offering.id))
    picked = nth(several, focus.choice) if focus.choice else None
    chosen = picked.script if picked else None
    script = chosen or (fetch(deps, Script, work.script) if work else None)
    latest = conversation.work if turn.script else None
    waiting = None if chosen and (focus.choice != 1 or batch_waits) else _plan_run_id(conversation, focus)
    return replace(
        context,
        focus=focus,
        work=work,
        script=script,
        latest_script=fetch(deps, Script, latest.script) if latest else None,
        no_such_choice=bool(focus.choice) and chosen is None,
        several=several,
        batch_waits=batch_waits,
        pictures=_pictures(deps, conversation.owner, focus, turn.references if uploads else ()),
        sent=conversation.sent,
        pending=_pending(deps, waiting) if waiting else None,
        asking=asking,
        just_asked=any(
            one.reply.rstrip().endswith(("?", "？")) and one.action not in ("generate", "batch")
            for one in recent[:1]
        ),
        digressed=conversation.digressed,
        topics=conversation.topics,
        history=tuple(Earlier("" if one.refused else one.message, one.reply) for one in reversed(recent)),
        turns=conversation.turns,
        fresh_from=conversation.fresh_from,
    )


def _plan_run_id(conversation: Conversation, focus: Focus) -> str | None:
    """A plan waits for the script in hand, and for no other. An earlier task's must be pointed at."""
    topic = focus.topic
    if topic and topic.revision not in (0, conversation.script_revision):
        return topic.plan_run_id if focus.referred or focus.selected else None
    return None if focus.starts_over else conversation.plan_run_id


def _work(deps: Deps, conversation: Conversation, topic: Topic) -> Work | None:
    if not (topic.revision and topic.kind):
        return None
    if topic.revision == conversation.script_revision and conversation.work:
        work = conversation.work
    else:
        work = revision_of(deps, conversation, topic.revision).work
    return replace(work, kind=topic.kind, params=topic.params, references=topic.references)


def _several(deps: Deps, run: Run) -> tuple[Variant, ...]:
    """The scripts of a turn that wrote more than one. A batch's step holds its plan once that is edited."""
    if edited := next((step.input for step in run.steps if step.kind == "batch"), None):
        return variants_of(fetch(deps, BatchPlan, edited))
    result = fetch(deps, TurnResult, [step.output for step in run.steps if step.output][-1])
    plan = result.offer.plan if result.offer else None
    return variants_of(plan) if isinstance(plan, BatchPlan) else tuple(map(Variant, result.scripts))


def _pictures(deps: Deps, owner: str, focus: Focus, uploads: tuple[Reference, ...]) -> tuple[Reference, ...]:
    """Those that the message points at: among what its task made, else among what that task was given."""
    topic, mention = focus.topic, focus.picture
    if not (topic and mention) or (uploads and (mention.ordinal != -1 or len(uploads) > 1)):
        return ()
    task_id = (
        existing(deps, Run, topic.plan_run_id).steps[-1].task_id
        if topic.kind == "image" and topic.plan_run_id
        else None
    )
    made = (
        [segment.file for segment in existing(deps, Task, task_id).segments if segment.file]
        if task_id
        else []
    )
    if made:
        files = made if mention.ordinal is None else filter(None, [nth(made, mention.ordinal)])
        return tuple(frozen(deps, owner, deps.files.read(file.key), file.content_type) for file in files)
    if mention.ordinal is None:
        return topic.references
    return tuple(filter(None, [nth(topic.references, mention.ordinal)]))


def _pending(deps: Deps, run_id: str) -> Pending | None:
    step = existing(deps, Run, run_id).steps[-1]
    if step.plan_hash is None or step.status != "waiting_input" or step.lapsed(deps.now()):
        return None
    return Pending(run_id, step.id, step.plan_hash, step.attempt)
