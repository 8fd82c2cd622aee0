"""Erasing in calls of bounded time. What is left is the only state, so any call may die or be repeated."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.records import Owned, Record
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.services.deps import Deps
from shotcaller.services.erasure.inventory import ERASED, Erased, prefixes_of
from shotcaller.services.records import existing, owned, transact, update

# The api function has 29 seconds, so the lock outlasts any call.
_TIME = timedelta(seconds=15)
_LOCK = timedelta(seconds=40)
_PAGE = 100
_ROWS: dict[type[Record], Erased[Any]] = {row.kind: row for row in ERASED}


@dataclass(frozen=True, slots=True)
class Progress:
    """Unless it is `done`, call again, with `cursor` if there is one."""

    done: bool
    records: int
    files: int
    cursor: str | None


class _NotYet(Exception):
    pass


def erase_everything(deps: Deps, user_id: str) -> Progress:
    """It is done when a whole round finds nothing, so a turn that slipped in leaves no half behind."""

    def rounds(eraser: _Eraser) -> None:
        _check_at_rest(deps, account, lambda task: True)
        while True:
            before = eraser.records + eraser.files
            for row in ERASED:
                eraser.erase_all(row)
            eraser.erase_files(prefixes_of(user_id))
            if eraser.records + eraser.files == before:
                return

    with _locked(deps, user_id) as account:
        return _Eraser(deps, user_id, own_files=False).run(rounds)


def erase_conversation(deps: Deps, user_id: str, conversation_id: str, cursor: str | None) -> Progress:
    """The conversation itself goes last, so that a deletion that was cut short can be asked for again."""
    read = partial(owned, deps, Conversation, conversation_id, user_id)

    def within(eraser: _Eraser) -> None:
        _check_at_rest(
            deps, account, lambda task: existing(deps, Run, task.run_id).conversation_id == conversation_id
        )
        # The lock ends with this call, and the mark outlasts it.
        eraser.erase_within(update(deps, read, lambda one: replace(one, erasing=True)))

    read()
    with _locked(deps, user_id) as account:
        return _Eraser(deps, user_id, own_files=True, cursor=cursor).run(within)


@contextmanager
def _locked(deps: Deps, user_id: str) -> Iterator[Account]:
    """Nothing can be confirmed meanwhile, so nothing paid for loses its plan or its inputs."""
    until = deps.now() + _LOCK

    def relock(*ours: datetime) -> Account:
        account, now = existing(deps, Account, user_id), deps.now()
        others = [lock for lock in account.erasure_locks if now < lock != until]
        deps.ledger.commit(replace(account, erasure_locks=(*others, *ours)))
        return account

    account = transact(lambda: relock(until))
    try:
        yield account
    finally:
        transact(relock)


def _check_at_rest(deps: Deps, locked: Account, concerned: Callable[[Task], bool]) -> None:
    """The index of live tasks may be a moment behind. If it is, their holds fall short of the account's."""
    live = list(_live(deps, deps.ledger.unfinished(Task, locked.id)))
    _refuse(filter(concerned, live))
    if sum(task.hold.total for task in live) < locked.balance.held:
        raise _NotYet


def _live(deps: Deps, task_ids: Iterable[str]) -> Iterator[Task]:
    return (task for task_id in task_ids if (task := deps.ledger.get(Task, task_id)) and task.unfinished)


def _refuse(live: Iterator[Task]) -> None:
    if task := next(live, None):
        raise Problem("erasure.live_task", {"taskId": task.id}, task=task.id)


class _Eraser:
    """With `own_files`, each record takes its files with it."""

    def __init__(self, deps: Deps, user_id: str, *, own_files: bool, cursor: str | None = None) -> None:
        self._deps, self._user_id, self._own_files = deps, user_id, own_files
        self._deadline = deps.now() + _TIME
        self._cursor = cursor
        self.records = self.files = 0

    def run(self, work: Callable[["_Eraser"], None]) -> Progress:
        try:
            work(self)
        except _NotYet:
            return Progress(False, self.records, self.files, self._cursor)
        return Progress(True, self.records, self.files, None)

    def erase_all(self, row: Erased[Any]) -> None:
        if not issubclass(row.kind, Owned):
            self._erase(row.kind, self._user_id)
            return
        for page, _ in self._pages(row.kind, None):
            for record in page:
                self._erase(row.kind, record.id)

    def erase_within(self, conversation: Conversation) -> None:
        """Runs are listed by owner, newest first, so the search ends where the conversation began."""
        for page, following in self._pages(Run, self._cursor):
            for run in page:
                if run.conversation_id == conversation.id:
                    self._erase(Run, run.id)
            if not following or (page and page[-1].created_at < conversation.created_at):
                break
            self._cursor = following
        self._erase(Conversation, conversation.id)

    def erase_files(self, prefixes: Iterable[str]) -> None:
        for prefix in prefixes:
            while removed := self._deps.files.remove_under(prefix):
                self.files += removed
                self._watch_time()

    def _pages(self, kind: type[Any], cursor: str | None) -> Iterator[tuple[list[Any], str | None]]:
        while True:
            self._watch_time()
            page = self._deps.ledger.owned(kind, self._user_id, _PAGE, cursor)
            yield page.items, page.next_cursor
            if not (cursor := page.next_cursor):
                return

    def _erase(self, kind: type[Record], record_id: str) -> None:
        def attempt() -> None:
            if record := self._deps.ledger.get(kind, record_id):
                self._empty(_ROWS[kind], record)
                self._deps.ledger.remove(record)
                self.records += 1

        self._watch_time()
        transact(attempt)

    def _empty(self, row: Erased[Any], record: Record) -> None:
        # A task that only stitches holds nothing, and needs the clips of the attempts before it.
        whole = [(row.kind, record.id), *row.parts(record)]
        _refuse(_live(self._deps, (record_id for kind, record_id in whole if kind is Task)))
        if row.busy(record, self._deps.now()):
            raise _NotYet
        for part in row.parts(record):
            self._erase(*part)
        self.erase_files(row.files(record) if self._own_files else ())
        for log in row.logs:
            while items := self._deps.ledger.latest(log, record.id, _PAGE).items:
                self._deps.ledger.drop(log, record.id, items[-1].seq, items[0].seq)
                self._watch_time()

    def _watch_time(self) -> None:
        if self._deps.now() >= self._deadline:
            raise _NotYet
