"""The provider that needs no key: it answers an order with a storyboard of it."""

import re
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from shotcaller.domain.canvas import frame_size
from shotcaller.domain.encoding import NewerFormat, decode, encode
from shotcaller.domain.orders import (
    Accepted,
    CreateOutcome,
    Made,
    NoNews,
    Order,
    ProviderStatus,
    Refused,
    orders_tag,
)
from shotcaller.domain.problems import Problem
from shotcaller.domain.sightings import Listing, Sighting
from shotcaller.ports.editing import BadFile
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.files import FileMissing, Files
from shotcaller.ports.media import Unreadable
from shotcaller.ports.provider import DownloadFailed

_SCHEME = "animatic:"
_ID = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class _Stored:
    order: Order


class _NoOrder(Exception):
    pass


class AnimaticProvider:
    """Keeps the order when asked to create, and draws it when asked to download."""

    has_list = False

    def __init__(self, files: Files) -> None:
        self._files = files

    def create(self, order: Order) -> CreateOutcome:
        try:
            _check(order)
            stored = encode(_Stored(order)).encode()
        except ValueError as error:
            return Refused(Problem("provider.bad_request", detail=str(error)), passing=False)
        provider_id = orders_tag(order.end_user) + (order.claim_id or token_hex(8))[:16]
        try:
            self._files.write(_key(provider_id), stored, "application/json")
        except Unavailable:
            # The write may have landed, but nobody learns its id, so nothing will be drawn from it.
            return Refused(Problem("provider.busy", detail="storage is unavailable"), passing=True)
        return Accepted(provider_id, result_url=_SCHEME + provider_id)

    def status(self, provider_id: str) -> ProviderStatus:
        try:
            self._order(provider_id)
        except _NoOrder as error:
            return NoNews(str(error))
        return Made(_SCHEME + provider_id)

    def find(self, task_id: str, order: Order) -> Sighting | NoNews:
        try:
            kept = self._order(task_id)
        except _NoOrder as error:
            return NoNews(str(error))
        return Sighting(task_id, end_user=kept.end_user, prompt=kept.prompt, seconds=kept.seconds, ended=True)

    def listed(self, model: str, page: int) -> Listing | NoNews:
        return NoNews("an animatic is found by its claim")

    def cancel(self, provider_id: str) -> None:
        """An accepted order is already made, so there is never anything to stop."""

    def download(self, result_url: str, target: Path) -> None:
        # Only the functions that download have the media layer.
        from av import FFmpegError

        try:
            self._draw(self._order(result_url.removeprefix(_SCHEME)), target)
        except (_NoOrder, Unavailable, FileMissing, Unreadable, FFmpegError, OSError) as error:
            target.unlink(missing_ok=True)
            raise DownloadFailed(_reason(error)) from error

    def _draw(self, order: Order, target: Path) -> None:
        from shotcaller.adapters.media.animatic.render import render, render_remake

        references = (order.first_frame,) if order.first_frame else order.references
        images = (self._files.read(reference.key) for reference in references)
        if order.source is None:
            render(order, images, target)
            return
        with TemporaryDirectory() as folder:
            source = Path(folder) / "source"
            self._files.save(order.source.key, source)
            render_remake(order, images, source, target)

    def _order(self, provider_id: str) -> Order:
        if not _ID.fullmatch(provider_id):
            raise _NoOrder("not the id of an animatic")
        try:
            return decode(_Stored, self._files.read(_key(provider_id))).order
        except FileMissing as error:
            raise _NoOrder("no such animatic") from error
        except Unavailable as error:
            raise _NoOrder("storage is unavailable") from error
        except (NewerFormat, ValueError) as error:
            raise _NoOrder("the stored order is in a format that this version cannot read") from error


def _check(order: Order) -> None:
    frame_size(order.ratio, order.resolution)
    if order.kind == "video" and order.seconds < 1:
        raise ValueError("a video lasts 1 s at least")
    if order.first_frame and (order.references or order.source):
        raise ValueError("a first frame cannot be mixed with references")
    if order.source and order.kind != "video":
        raise ValueError("only a video has a source")


def _key(provider_id: str) -> str:
    return f"work/animatic/{provider_id}.json"


def _reason(error: Exception) -> str:
    match error:
        case _NoOrder():
            return str(error)
        case Unavailable():
            return "storage is unavailable"
        case FileMissing():
            return "a reference image or the source is missing"
        case BadFile():
            return f"the source cannot be read: {error}"
        case Unreadable():
            return f"a reference image cannot be read: {error}"
        case _:
            return f"the animatic could not be written ({type(error).__name__})"
