"""The ledger in memory. It passes tests/contract/test_ledger.py, as the one in DynamoDB does."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from shotcaller.domain.encoding import decode, encode
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.ledger import Conflict, Page

_MOST_ITEMS = 100
LONGEST_LAG = 30


class MemoryLedger:
    """An index shows a write `lag()` seconds after it. `journal` has each transaction's (old, new) records.

    Records are frozen, so each is decoded once, when it is written. `removed` has the journal's length
    at each removal, by kind and id.
    """

    def __init__(self, clock=lambda: 0, lag=lambda: 0):
        self._clock, self._lag = clock, lag
        self._versions = defaultdict(dict)
        self._logs = defaultdict(dict)
        self._ever_logged = {}
        self.journal, self.removed = [], {}

    def get(self, kind, record_id):
        versions = self._versions[kind.stored_as].get(record_id)
        return versions[-1][1] if versions else None

    def all(self, kind):
        """For the checks: what is stored, whatever the indexes say."""
        return [record for versions in self._versions[kind.stored_as].values() if (record := versions[-1][1])]

    def ever(self, kind):
        """Like `all`, with the last version of each that was removed."""
        histories = self._versions[kind.stored_as].values()
        return [next(one for _, one in reversed(versions) if one) for versions in histories]

    def ever_logged(self, record):
        """Its log's items as they were written, those that were dropped too."""
        return self._ever_logged[type(record), record.id]

    def get_many(self, keys):
        return {key: self.get(*key) for key in keys}

    def commit(self, *records):
        self._check(records)
        self.journal.append([self._save(record) for record in records])

    def remove(self, record, *changed):
        self._check((record, *changed))
        self._put(record, None)
        self.removed[type(record), record.id] = len(self.journal)
        self.commit(*changed)

    def after(self, kind, record_id, seq, limit):
        log = self._logs[kind.stored_as, record_id]
        return [decode(kind, log[one]) for one in sorted(one for one in log if one > seq)[:limit]]

    def latest(self, kind, record_id, limit, cursor=None):
        log = self._logs[kind.stored_as, record_id]
        numbers = sorted((one for one in log if not cursor or one <= int(cursor)), reverse=True)[:limit]
        more = numbers and numbers[-1] > 1
        return Page([decode(kind, log[one]) for one in numbers], str(numbers[-1] - 1) if more else None)

    def drop(self, kind, record_id, first, last):
        for seq in range(first, last + 1):
            self._logs[kind.stored_as, record_id].pop(seq, None)

    def owned(self, kind, owner, limit, cursor=None):
        return self._page(kind, lambda one: one.owner == owner, limit, cursor)

    def flagged(self, kind, limit, cursor=None):
        return self._page(kind, lambda one: one.flagged and not one.unfinished, limit, cursor)

    def unfinished(self, kind, owner=None):
        live = (one for one in self._indexed(kind) if one.unfinished and owner in (None, one.owner))
        return iter([one.id for one in sorted(live, key=lambda one: (one.created_at, one.id))])

    def due(self, kind, until, limit):
        due = sorted((one.due_at, one.id) for one in self._indexed(kind) if one.due_at)
        return [record_id for moment, record_id in due if moment <= until][:limit]

    def _check(self, records):
        keys = [(one.stored_as, one.id) for one in records]
        keys += [(item.stored_as, one.id, item.seq) for one in records for item in one.unsaved]
        if len(keys) > _MOST_ITEMS or len(set(keys)) < len(keys):
            raise Unavailable("too many items, or one of them twice")
        for record in records:
            stored = self.get(type(record), record.id)
            logged = any(item.seq in self._logs[item.stored_as, record.id] for item in record.unsaved)
            if logged or record.version != (stored.version if stored else 0):
                raise Conflict

    def _save(self, record):
        old, text = self.get(type(record), record.id), encode(record, leave_out={"version", "unsaved"})
        self._put(record, new := replace(decode(type(record), text), version=record.version + 1))
        for item in record.unsaved:
            self._logs[item.stored_as, record.id][item.seq] = encode(item)
        if not old:
            self._ever_logged[type(record), record.id] = []
            self.removed.pop((type(record), record.id), None)
        self._ever_logged[type(record), record.id] += record.unsaved
        return old, new

    def _put(self, record, stored):
        versions = self._versions[record.stored_as].setdefault(record.id, [])
        versions.append((self._clock() + self._lag(), stored))

    def _indexed(self, kind):
        now = self._clock()
        for versions in self._versions[kind.stored_as].values():
            if record := next((one for shown_at, one in reversed(versions) if shown_at <= now), None):
                yield record

    def _page(self, kind, wanted, limit, cursor):
        keys = [
            (f"{one.created_at:%Y%m%d%H%M%S%f}-{one.id}", one.id)
            for one in self._indexed(kind)
            if wanted(one)
        ]
        keys = sorted((key for key in keys if not cursor or key[0] < cursor), reverse=True)
        records = (self.get(kind, record_id) for _, record_id in keys[:limit])
        return Page([one for one in records if one], keys[limit - 1][0] if keys[limit:] else None)


class TroubledLedger(MemoryLedger):
    """Its indexes lag, a write may lose to a rival that failed too, and one that timed out may land."""

    def __init__(self, world):
        super().__init__(lambda: world.time, self._index_lag)
        self._world = world

    def commit(self, *records):
        world, commit = self._world, super().commit

        def land():
            with suppress(Conflict):
                commit(*records)
                world.note("lands", *records)

        if any(one.version for one in records) and world.suffers("transaction conflict"):
            raise Conflict
        if world.suffers("write lands late"):
            world.spawn("late write", land, after=world.random.uniform(0, 5))
            raise Unavailable("the write timed out")
        try:
            commit(*records)
        except Conflict:
            world.saw("race lost")
            raise

    def _index_lag(self):
        world = self._world
        if not world.suffers("index lags"):
            return 0
        return world.random.choice((0.1, 1, LONGEST_LAG)) * world.random.random()
