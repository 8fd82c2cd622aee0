"""The pack of advertising claims that is in force."""

import logging
from dataclasses import replace

from shotcaller.domain.ledger.claims import ClaimsHead
from shotcaller.domain.scripts.claims import ClaimPack, checked, shipped_claims
from shotcaller.ports.errors import Unavailable
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch, stash
from shotcaller.services.records import update

logger = logging.getLogger(__name__)

_ID = "current"


def stored_claims(deps: Deps) -> ClaimPack:
    pack = _head(deps).pack
    return fetch(deps, ClaimPack, pack) if pack else shipped_claims()


def claims_to_check(deps: Deps) -> ClaimPack:
    """They only warn, so in an outage the shipped pack is better than no answer."""
    try:
        return stored_claims(deps)
    except Unavailable:
        logger.exception("The pack of claims could not be read")
        return shipped_claims()


def save_claims(deps: Deps, pack: ClaimPack | None) -> ClaimPack:
    """None goes back to the shipped pack."""
    payload = stash(deps, "claims", checked(pack)) if pack else None
    update(deps, lambda: _head(deps), lambda head: replace(head, pack=payload))
    return pack or shipped_claims()


def _head(deps: Deps) -> ClaimsHead:
    return deps.ledger.get(ClaimsHead, _ID) or ClaimsHead(id=_ID)
