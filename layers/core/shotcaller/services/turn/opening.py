"""Checking a turn's request and writing its run, before any model is called."""

import logging
from dataclasses import asdict, dataclass, field, replace
from itertools import filterfalse

from shotcaller.domain.batch_planning import check_size
from shotcaller.domain.chinese import writes_traditional
from shotcaller.domain.encoding import digest
from shotcaller.domain.language import HAN, Language, detect_language
from shotcaller.domain.ledger import endings
from shotcaller.domain.ledger.analyses import Video
from shotcaller.domain.ledger.beginnings import new_conversation, new_run
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.health import ModelHealth
from shotcaller.domain.ledger.library import LibraryHead
from shotcaller.domain.ledger.preferences import Preferences
from shotcaller.domain.ledger.records import Record, new_id
from shotcaller.domain.ledger.runs import Interrupt, Run
from shotcaller.domain.orders import Reference
from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.planning import check_params
from shotcaller.domain.policy import Mode
from shotcaller.domain.problems import Problem
from shotcaller.domain.routing.decision import Situation
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.turns.answering import answers_question
from shotcaller.domain.turns.intent import Intent, understand
from shotcaller.domain.turns.remembered import title_of
from shotcaller.domain.turns.turn import Context, Earlier, Turn
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.ledger import Key
from shotcaller.services import library
from shotcaller.services.models.health import health_of
from shotcaller.services.payloads import stash
from shotcaller.services.products import product_context
from shotcaller.services.records import is_id, owned, transact
from shotcaller.services.turn.answers import answered
from shotcaller.services.turn.context import open_question, read_turn
from shotcaller.services.turn.deps import TurnDeps
from shotcaller.services.turn.lease import LEASE, Lease, Opening, Ours, take_up
from shotcaller.services.turn.read_ahead import read_ahead
from shotcaller.services.uploads import freeze, is_video

logger = logging.getLogger(__name__)

Images = tuple[Reference, ...]


@dataclass(frozen=True, kw_only=True)
class TurnRequest:
    message: str
    conversation_id: str | None = None
    client_turn_id: str | None = None
    mode: Mode | None = None
    skill_ids: tuple[str, ...] = ()
    category_id: str | None = None
    topic_id: str | None = None
    asset_ids: tuple[str, ...] = ()
    product_id: str | None = None
    product: ProductContext = field(default_factory=ProductContext)
    script: str | None = None
    params: Params = field(default_factory=Params)
    plain: bool = False
    history: tuple[Earlier, ...] = ()
    batch: bool = False
    variants: tuple[Variant, ...] = ()
    rewrite: tuple[str, ...] | None = None

    @property
    def digest(self) -> str:
        """Without the conversation, whose id a client may have learnt from the first try."""
        return digest(asdict(replace(self, conversation_id=None)))


def open_turn(deps: TurnDeps, user_id: str, request: TurnRequest) -> Opening:
    """Raises a `Problem` for a bad request. A ledger that is down still gives a turn, without a lease."""
    run_id = (
        f"run_{digest(user_id, request.client_turn_id)[:24]}" if request.client_turn_id else new_id("run")
    )
    try:
        return transact(lambda: _opened(deps, user_id, run_id, request))
    except Unavailable:
        logger.exception("The run could not be written", extra={"run_id": run_id})
    turn = _turn(request, detect_language(request.message), traditional=False)
    return Ours(
        user_id, turn, Context(), _checked(turn, understand(turn, Context(), deps.catalogue)), lease=None
    )


def _opened(deps: TurnDeps, user_id: str, run_id: str, request: TurnRequest) -> Opening:
    keys: list[Key] = [(Preferences, user_id), (LibraryHead, library.CURRENT)]
    if request.client_turn_id:
        keys.append((Run, run_id))
    if request.conversation_id and is_id(request.conversation_id):
        keys.append((Conversation, request.conversation_id))
    if writer := deps.chat["reply"][0].source if deps.chat else None:
        keys.append((ModelHealth, writer.id))
    ahead = read_ahead(deps, *keys)
    if request.client_turn_id and (run := ahead.ledger.get(Run, run_id)):
        return _repeated(deps, run, request)
    ours = _begun(ahead, user_id, run_id, request)
    return replace(ours, health=health_of(ahead, writer)) if writer else ours


def _repeated(deps: TurnDeps, run: Run, request: TurnRequest) -> Opening:
    if run.request_digest != request.digest or request.conversation_id not in (None, run.conversation_id):
        raise Problem("run.turn_id_reused")
    return take_up(deps, run.id, run.steps[0].id)


def _begun(deps: TurnDeps, user_id: str, run_id: str, request: TurnRequest) -> Ours:
    now, also = deps.now(), list[Record]()
    if request.conversation_id:
        conversation = owned(deps, Conversation, request.conversation_id, user_id)
    else:
        title = title_of(request.message)
        conversation = new_conversation(user_id, title, detect_language(request.message), now)
        also.append(conversation)
    if request.topic_id and request.topic_id not in (topic.id for topic in conversation.topics):
        raise Problem("request.not_found", what="topic")
    language = _language(request.message, conversation.language)
    turn = _turn(request, language, traditional=conversation.traditional)
    turn = replace(turn, product=product_context(deps, user_id, request.product_id, request.product))
    turn = _with_assets(deps, user_id, turn, request.asset_ids)

    asking = open_question(deps, conversation)
    if (
        asking
        and not (request.plain or request.batch or request.variants)
        and answers_question(request.message, asking.interrupts[-1], _held(conversation, turn))
    ):
        asking, asked = answered(deps, asking, asking.interrupts[-1], request.message)
        turn = replace(
            asked,
            references=_joined(asked.references, turn.references, asking.interrupts[-1]),
            params=turn.params.over(asked.params),
            script=asked.script or turn.script,
            video_id=turn.video_id or asked.video_id,
        )
        also.append(endings.completed(asking, now))
        asking = None
    context, intent = read_turn(deps, conversation, turn, asking)
    _checked(turn, intent)

    run = new_run(run_id, user_id, conversation.id, turn.language, request.digest, now)
    run = run.with_new_step("reply", "running", now, input=stash(deps, user_id, turn), deadline=now + LEASE)
    deps.ledger.commit(run, *also)
    return Ours(user_id, turn, context, intent, Lease.on(run, run.steps[0]))


def _with_assets(deps: TurnDeps, user_id: str, turn: Turn, asset_ids: tuple[str, ...]) -> Turn:
    videos = [owned(deps, Video, one, user_id).id for one in dict.fromkeys(filter(is_video, asset_ids))]
    if len(videos) > 1:
        raise Problem("remake.one_source")
    images = freeze(deps, deps.images, user_id, tuple(filterfalse(is_video, asset_ids)))
    return replace(turn, references=images, video_id=next(iter(videos), None))


def _held(conversation: Conversation, turn: Turn) -> Situation:
    has_video = turn.video_id or (conversation.running and conversation.running.video_id)
    return Situation(has_script=conversation.work is not None, videos=int(bool(has_video)))


def _joined(earlier: Images, now: Images, question: Interrupt) -> Images:
    """An image sent for one of a remake's changes joins those for the others. Else it takes their place."""
    return tuple(dict.fromkeys(earlier + now)) if question.about.startswith("change:") else now or earlier


def _turn(request: TurnRequest, language: Language, *, traditional: bool) -> Turn:
    return Turn(
        message=request.message,
        language=language,
        mode=request.mode,
        references=(),
        product=request.product,
        script=request.script,
        params=request.params,
        skill_ids=request.skill_ids,
        category_id=request.category_id,
        topic_id=request.topic_id,
        traditional=language == "zh" and writes_traditional(request.message, traditional),
        plain=request.plain,
        history=request.history,
        batch=request.batch,
        variants=request.variants,
        rewrite=request.rewrite,
    )


def _checked(turn: Turn, intent: Intent) -> Intent:
    """Parameters that a program sent are refused; those read from a person's words are asked about later."""
    if intent.route.action in ("generate", None) and intent.model.kind == intent.kind:
        check_params(intent.model, intent.heard.options, len(turn.references))
    if intent.several:
        check_size(intent.several.count if turn.batch else turn.params.count or 1)
        check_params(intent.model, replace(intent.heard.options, count=None), len(turn.references))
    return intent


def _language(message: str, usual: Language) -> Language:
    """A bare "ok" or "15s" does not change the conversation's language."""
    return usual if len(message.split()) <= 2 and not HAN.search(message) else detect_language(message, usual)
