"""`shotcaller stitch`: the stitcher that generation uses, with no server."""

import argparse
import json
import sys
from pathlib import Path

from shotcaller.domain.language import detect_language, say
from shotcaller.ports.editing import BadFile, Clip, FailedCheck
from shotcaller.ports.media import Unreadable
from shotcaller_ops.cli.outputs import VIDEO_SUFFIXES, check_output
from shotcaller_ops.errors import BadInput, Failed


def main() -> None:
    """Join clips into one video, copying the picture wherever it can. No server is needed."""
    parser = argparse.ArgumentParser("shotcaller stitch", description=main.__doc__)
    add = parser.add_argument
    add("clips", metavar="CLIP", type=Path, nargs="+", help="MP4, MOV, WebM or MKV, in order")
    add("-o", "--output", type=Path, required=True, help="the MP4 to write")
    add("--audio", metavar="SOURCE", type=Path, help="a video or sound file to hear instead of the clips")
    add("--reencode", action="store_true", help="encode every frame again, for strict players; slower")
    add("--json", dest="as_json", action="store_true", help="print one line of JSON")
    stitch(**vars(parser.parse_intermixed_args(sys.argv[2:])))


def stitch(
    clips: list[Path],
    output: Path,
    audio: Path | None = None,
    *,
    reencode: bool = False,
    as_json: bool = False,
) -> None:
    from shotcaller.adapters.media.editing.stitching import join

    check_output(output, [*clips, audio] if audio else clips, detect_language(output.stem))
    if output.suffix.lower() not in VIDEO_SUFFIXES:
        raise BadInput(_say("stitch.not_mp4", output))
    try:
        joined = join([Clip(path) for path in clips], output, audio, reencode=reencode)
    except BadFile as error:
        raise BadInput(_say("stitch.bad_file", error.path, cause=error)) from None
    except FailedCheck as error:
        raise Failed(_say("stitch.refused", output, cause=error)) from None
    except Unreadable as error:
        raise BadInput(_say("stitch.refused", output, cause=error)) from None
    except OSError as error:
        raise Failed(_say("stitch.refused", output, cause=error.strerror)) from None
    if audio and not joined.has_sound:
        print(_say("stitch.no_sound", audio), file=sys.stderr)
    facts = {"seconds": joined.info.seconds, "width": joined.info.width, "height": joined.info.height}
    work = {"hasSound": joined.has_sound, "framesCopied": joined.copied, "framesEncoded": joined.encoded}
    report = {"status": "succeeded", "output": str(output.absolute()), **facts, **work}
    print(json.dumps(report) if as_json else _say("stitch.saved", output, **facts), flush=True)


def _say(key: str, path: Path, **values: object) -> str:
    """Only a file's name can say its owner's language."""
    name = "".join(char if char.isprintable() else "?" for char in str(path))
    return say(key, detect_language(path.stem), path=name, **values)
