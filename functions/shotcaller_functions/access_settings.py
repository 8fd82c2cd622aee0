"""The settings on who may call, from where, how often and for how much."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, model_validator

from shotcaller.adapters.endpoints import is_loopback

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _issuer(url: str) -> str:
    """Kept as written: a token's issuer must match to the last slash."""
    parts = urlsplit(url)
    host = parts.hostname
    if not (host and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host)))):
        raise ValueError("must be an address that starts with https://")
    return url


def _origin(url: str) -> str:
    """As a browser writes it."""
    parts = urlsplit(url.lower().rstrip("/"))
    beyond = parts.path or parts.query or parts.fragment or {"*", "@"} & set(url)
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or beyond:
        raise ValueError(f"must list origins such as https://shop.example, without a path or *, not {url!r}")
    host = (
        parts.netloc.removesuffix(f":{parts.port}")
        if parts.port == _DEFAULT_PORTS[parts.scheme]
        else parts.netloc
    )
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def _origins(text: str) -> str:
    return ",".join(map(_origin, words(text)))


def words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


class AccessChoices(BaseModel):
    requests_per_minute: int = Field(60, ge=0, le=6000)
    daily_credits: int | None = Field(None, ge=0)
    cors_origins: Annotated[str, AfterValidator(_origins)] = ""
    oidc_issuer: Annotated[str, AfterValidator(_issuer)] = ""
    oidc_audience: str = ""
    oidc_client_id: str = ""
    oidc_operators: str = ""
    welcome_credits: int = Field(0, ge=0, le=10**9)

    @model_validator(mode="after")
    def _whole_sign_in(self) -> Self:
        begun = self.oidc_issuer or self.oidc_audience or self.oidc_client_id or self.oidc_operators
        if begun and not (self.oidc_issuer and self.oidc_audience):
            raise ValueError("Signing in needs both SHOTCALLER_OIDC_ISSUER and SHOTCALLER_OIDC_AUDIENCE")
        return self
