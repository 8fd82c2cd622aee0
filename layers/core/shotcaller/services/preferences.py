"""A user's preferences."""

from collections.abc import Callable
from dataclasses import replace

from shotcaller.domain.ledger.preferences import Preferences
from shotcaller.domain.params import Params
from shotcaller.domain.planning import check_params
from shotcaller.services.deps import Deps
from shotcaller.services.records import update


def preferences_of(deps: Deps, user_id: str) -> Preferences:
    return deps.ledger.get(Preferences, user_id) or Preferences(id=user_id)


def choose(deps: Deps, user_id: str, chosen: Params) -> Preferences:
    check_params(deps.catalogue.choose("video", None), chosen, 0)
    return _change(deps, user_id, lambda before: replace(before, chosen=chosen))


def forget(deps: Deps, user_id: str) -> Preferences:
    return _change(deps, user_id, lambda before: Preferences(id=user_id, version=before.version))


def _change(deps: Deps, user_id: str, change: Callable[[Preferences], Preferences]) -> Preferences:
    return update(deps, lambda: preferences_of(deps, user_id), change)
