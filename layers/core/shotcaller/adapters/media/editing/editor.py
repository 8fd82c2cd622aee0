from collections.abc import Sequence
from pathlib import Path

from shotcaller.adapters.media.editing import excerpts
from shotcaller.adapters.media.editing.stitching import join
from shotcaller.ports.editing import Clip
from shotcaller.ports.media import MediaInfo


class AvEditor:
    def stitch(self, clips: Sequence[Clip], target: Path, *, sound: Path | None = None) -> MediaInfo:
        return join(clips, target, sound, reencode=False).info

    def cut(self, source: Path, start: float, seconds: int, target: Path) -> None:
        excerpts.cut(source, start, seconds, target)

    def last_frame(self, clip: Clip) -> bytes:
        return excerpts.last_frame(clip)
