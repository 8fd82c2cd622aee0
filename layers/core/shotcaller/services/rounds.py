"""A scheduled pass over records: it ends on time, and one record's failure never stops the rest."""

import logging
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from shotcaller.domain.ledger.records import Owned, Record
from shotcaller.domain.ledger.upkeep import Bookmark
from shotcaller.ports.ledger import Conflict
from shotcaller.services.deps import Deps
from shotcaller.services.records import unless_erased
from shotcaller.services.telemetry import about

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Round:
    ends_at: float
    counts: Counter[str] = field(default_factory=Counter)

    @staticmethod
    def of(seconds: float) -> "Round":
        return Round(time.monotonic() + seconds)

    @property
    def over(self) -> bool:
        return time.monotonic() >= self.ends_at

    def share(self, part: float) -> "Round":
        """A part of the time that is left, so that one kind of work cannot starve the next."""
        now = time.monotonic()
        return replace(self, ends_at=now + (self.ends_at - now) * part)

    @contextmanager
    def surviving(self, record_id: str) -> Iterator[None]:
        with about(record_id=record_id):
            try:
                yield
            except Exception:
                logger.exception("Maintenance could not see to a record")
                self.counts["failures"] += 1

    @contextmanager
    def tending(self, deps: Deps, kind: type[Record], record_id: str) -> Iterator[None]:
        with self.surviving(record_id), unless_erased(deps, kind, record_id):
            yield


def in_turn(deps: Deps, round_: Round, kind: type[Owned], tend: Callable[[str], None]) -> int:
    """Tend the unfinished records, from where the last pass stopped, and one at least. Gives their number."""
    ids = sorted(deps.ledger.unfinished(kind))
    if not ids:
        return 0
    mark = deps.ledger.get(Bookmark, kind.stored_as) or Bookmark(id=kind.stored_as)
    start = bisect_right(ids, mark.after)
    for done, record_id in enumerate(ids[start:] + ids[:start], 1):
        with round_.tending(deps, kind, record_id):
            tend(record_id)
        if round_.over and done < len(ids):
            round_.counts["postponed"] += len(ids) - done
            with suppress(Conflict):
                deps.ledger.commit(replace(mark, after=record_id))
            break
    return len(ids)
