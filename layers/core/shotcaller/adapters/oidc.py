"""Bearer tokens of one OpenID Connect issuer, checked against the keys that it publishes."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
import jwt

from shotcaller.adapters.endpoints import is_loopback, tls_context
from shotcaller.adapters.untrusted import dig, parse_json, text_at
from shotcaller.domain.problems import Problem
from shotcaller.ports.access import Identity

logger = logging.getLogger(__name__)

# No shared secrets: a public key must never serve as one.
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]
_LEEWAY_SECONDS = 30
_FRESH_SECONDS = 600
_USABLE_SECONDS = 3600
_PAUSE_SECONDS = 5
_NAME_CHARS = 200

Jwk = dict[str, Any]


class PublishedKeys:
    """Fetched again when old, or when a token names another. They outlast a short outage of the issuer."""

    def __init__(self, issuer: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer = issuer
        self._clock = clock
        self._lock = threading.Lock()
        self._keys: list[Jwk] = []
        self._fetched_at = self._paused_until = float("-inf")
        self._failing = False
        self.token_endpoint = ""

    def named(self, key_id: object) -> list[Jwk]:
        """All of them, for a token that names none."""
        if keys := self._known(key_id, _FRESH_SECONDS):
            return keys
        with self._lock:
            if not self._known(key_id, _FRESH_SECONDS) and self._clock() >= self._paused_until:
                self._refresh(key_id)
            keys = self._known(key_id, _USABLE_SECONDS)
            if not keys and self._failing:
                raise Problem("access.issuer_down")
            return keys

    def _known(self, key_id: object, max_age: float) -> list[Jwk]:
        young = self._clock() - self._fetched_at < max_age
        return [key for key in self._keys if young and key_id in (None, key.get("kid"))]

    def _refresh(self, key_id: object) -> None:
        """A fetch that did not help is followed by a pause, so that made-up ids cannot flood the issuer."""
        try:
            self._keys = self._fetch()
            self._fetched_at, self._failing = self._clock(), False
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            logger.error("The keys of the OIDC issuer could not be fetched: %s", error)
            self._failing = True
        if not self._known(key_id, _FRESH_SECONDS):
            self._paused_until = self._clock() + _PAUSE_SECONDS

    def _fetch(self) -> list[Jwk]:
        found = _get(f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")
        if (issuer := text_at(found, "issuer")) != self._issuer:
            raise ValueError(f"its discovery document gives the issuer as {issuer!r}")
        self.token_endpoint = text_at(found, "token_endpoint")
        listed = dig(_get(text_at(found, "jwks_uri")), "keys")
        keys = [key for key in listed if isinstance(key, dict)] if isinstance(listed, list) else []
        if not keys:
            raise ValueError("it publishes none")
        return [key for key in keys if key.get("use", "sig") == "sig"]


class OidcIdentities:
    def __init__(self, issuer: str, audience: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer = issuer
        self._audience = audience
        self._keys = PublishedKeys(issuer, clock)

    def verify(self, token: str) -> Identity:
        try:
            claims = self._claims(token)
        except jwt.ExpiredSignatureError as error:
            raise Problem("access.token_expired") from error
        except (jwt.InvalidIssuerError, jwt.InvalidAudienceError) as error:
            raise Problem("access.foreign_token") from error
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise Problem("access.bad_token") from error
        names = (text_at(claims, claim) for claim in ("email", "preferred_username", "username", "name"))
        name = next(filter(None, names), "")[:_NAME_CHARS]
        return Identity(self._issuer, claims["sub"], name.encode(errors="replace").decode())

    def token_endpoint(self) -> str:
        with suppress(Problem):
            self._keys.named(None)
        return self._keys.token_endpoint

    def _claims(self, token: str) -> dict[str, Any]:
        header, said = (
            jwt.get_unverified_header(token),
            jwt.decode(token, options={"verify_signature": False}),
        )
        if said.get("iss") != self._issuer:
            raise jwt.InvalidIssuerError
        if (algorithm := header.get("alg")) not in _ALGORITHMS or not said.get("sub"):
            raise jwt.InvalidTokenError
        # Cognito's access tokens have no audience, and name their client instead.
        by_client = "aud" not in said and (said.get("token_use"), said.get("client_id")) == (
            "access",
            self._audience,
        )
        for key in self._keys.named(header.get("kid")):
            if key.get("alg", algorithm) == algorithm:
                with suppress(jwt.InvalidSignatureError, jwt.InvalidKeyError):
                    return jwt.decode(
                        token,
                        jwt.PyJWK(key, algorithm),
                        [algorithm],
                        options={"require": ["exp", "sub"]},
                        audience=None if by_client else self._audience,
                        issuer=self._issuer,
                        leeway=_LEEWAY_SECONDS,
                    )
        raise jwt.InvalidSignatureError


def _get(address: str) -> object:
    url = httpx.URL(address)
    local = is_loopback(url.host)
    if url.scheme != "https" and not local:
        raise ValueError(f"{address!r} is not an HTTPS address")
    answer = httpx.get(url, timeout=3, verify=tls_context(), trust_env=not local)
    return parse_json(answer.raise_for_status().content)
