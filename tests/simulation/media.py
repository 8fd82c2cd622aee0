"""The bucket, and media whose bytes say what they were made from: a clip is its job's id."""

from pathlib import Path

from shotcaller.ports.files import FileMissing
from shotcaller.ports.media import MediaInfo, Unreadable

CORRUPT = b"corrupt"


class MemoryFiles(dict):
    """`ever` keeps what was removed too, and `removed` has the journal's length at each removal."""

    def __init__(self, journal):
        self._journal, self.ever, self.removed = journal, {}, {}

    def read(self, key):
        if key not in self:
            raise FileMissing(key)
        return self[key]

    def save(self, key, target):
        target.write_bytes(self.read(key))

    def write(self, key, content, content_type):
        self[key] = self.ever[key] = content.read_bytes() if isinstance(content, Path) else content
        self.removed.pop(key, None)

    def remove_under(self, prefix):
        keys = [key for key in self if key.startswith(prefix)]
        for key in keys:
            del self[key]
            self.removed[key] = len(self._journal)
        return len(keys)


class Media:
    """Stands in for the image and video readers, the editor and the timeline writer."""

    def __init__(self, world):
        self._world = world

    def inspect(self, file):
        video = isinstance(file, Path)
        if (file.read_bytes() if video else file) == CORRUPT:
            raise Unreadable("it does not decode")
        return MediaInfo("video/mp4" if video else "image/png", 720, 1280)

    def stitch(self, clips, target, *, sound=None):
        self._work("stitch")
        target.write_bytes(b"+".join(clip.path.read_bytes() for clip in clips))
        return MediaInfo("video/mp4", 720, 1280)

    def last_frame(self, clip):
        self._work("last_frame")
        return b"end of " + clip.path.read_bytes()

    def write(self, filename, stretches):
        return b"timeline"

    def _work(self, name):
        self._world.gap(f"editor.{name}")
        if self._world.suffers("editor fails"):
            raise self._world.random.choice((Unreadable("it does not decode"), OSError("the disk is full")))
