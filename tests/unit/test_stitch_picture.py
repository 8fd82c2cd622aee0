from fractions import Fraction

import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.adapters.media.editing.stitching import join
from shotcaller.ports.editing import Clip
from shotcaller.ports.media import MediaInfo
from tests.support.clips import colour_on, hashes, make_clip, number_on, numbers, packets_of, pictures, spans

OPEN_GOP = {"x264-params": "open-gop=1:keyint=8:min-keyint=8:scenecut=0:b-adapt=0:bframes=3"}
PYRAMID = {"x264-params": "b-adapt=0:bframes=3:scenecut=0"}
SHORT_GOP = {"x264-params": "keyint=8:scenecut=0"}
X265 = {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none", "preset": "ultrafast"}}
SETTINGS = [
    {},
    {"crf": "35"},
    {"profile": "baseline"},
    {"preset": "ultrafast"},
    {"x264-params": "aud=1:cabac=0:ref=1:bframes=1"},
    {"x264-params": "repeat-headers=1:keyint=6:crf=12"},
    OPEN_GOP,
]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clips") / "plain.mp4", matrix="709", options=PYRAMID)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mp4"


def stitch(out, *clips, reencode=False):
    return join([c if isinstance(c, Clip) else Clip(c) for c in clips], out, None, reencode=reencode).info


def test_matching_clips_are_copied_byte_for_byte(plain, out):
    assert stitch(out, plain, plain, plain) == MediaInfo("video/mp4", 96, 64, 3)
    assert packets_of(out) == packets_of(plain) * 3
    assert spans(out) == {"video": (0, 3)}
    content = out.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_clips_of_different_encoder_settings_decode_as_their_sources(tmp_path, out):
    clips = [make_clip(tmp_path / f"{n}.mp4", 12, first=12 * n, options=o) for n, o in enumerate(SETTINGS)]
    for order in (clips, clips[::-1], clips[2:] + clips[:2]):
        stitch(out, *order)
        assert hashes(out) == [frame for clip in order for frame in hashes(clip)]
    again = tmp_path / "again.mp4"
    stitch(again, clips[1], out, clips[0])
    assert hashes(again) == hashes(clips[1]) + hashes(out) + hashes(clips[0])


def test_a_player_can_seek_back_into_a_clip_of_other_settings(tmp_path, out):
    clips = [make_clip(tmp_path / f"{crf}.mp4", options={**SHORT_GOP, "crf": crf}) for crf in ("10", "35")]
    stitch(out, *clips)
    with av.open(str(out)) as container:
        list(container.decode(video=0))
        container.seek(av.time_base // 2)
        assert next(container.decode(video=0)).to_image() == pictures(clips[0])[8]


@pytest.mark.parametrize("options", [PYRAMID, OPEN_GOP, {"profile": "baseline"}])
def test_a_cut_clip_is_copied_up_to_its_last_few_frames(tmp_path, plain, out, options):
    clip = make_clip(tmp_path / "clip.mp4", first=100, options=options)
    for keep in (1, 2, 7, 9, 23):
        stitch(out, Clip(clip, keep / 24), plain)
        assert numbers(out) == [*range(100, 100 + keep), *range(24)]
        intact, frames = max(0, keep - 3), hashes(out)
        assert frames[:intact] + frames[keep:] == hashes(clip)[:intact] + hashes(plain)


def test_a_short_clip_holds_its_last_frame(plain, out):
    assert stitch(out, Clip(plain, 1.25), plain).seconds == 2.25
    assert numbers(out) == [*range(24), *[23] * 6, *range(24)]


@settings(max_examples=5)
@given(st.lists(st.floats(0.001, 1.2), min_size=1, max_size=12))
@pytest.mark.slow
def test_rounding_does_not_add_up_over_joins(plain, lengths):
    out = plain.with_name("out.mp4")
    stitch(out, *(Clip(plain, seconds) for seconds in lengths))
    assert abs(len(packets_of(out)) - 24 * sum(lengths)) < 1


@pytest.mark.parametrize(
    "odd",
    [
        {"size": (192, 128)},
        {"size": (99, 66), "pixels": "yuv444p"},
        {"pixels": "yuv420p10le", "matrix": "709"},
        {"matrix": "601"},
        {"matrix": "709", "full_range": True},
        {"rotation": 90},
        {"rotation": 180},
        {"rotation": 270},
        {"mirrored": True},
        {"mirrored": True, "rotation": 90},
        {"size": (48, 64), "pixel_shape": Fraction(2)},
        {"codec": "libvpx-vp9"},
        X265,
    ],
    ids=str,
)
def test_only_the_clip_that_differs_is_encoded_again(tmp_path, plain, out, odd):
    clip = make_clip(tmp_path / "odd.mp4", 6, first=100, **odd)
    assert stitch(out, clip, plain, clip) == MediaInfo("video/mp4", 96, 64, 1.5)
    assert numbers(out) == [*range(100, 106), *range(24), *range(100, 106)]
    assert hashes(out)[6:30] == hashes(plain)
    assert colour_on(pictures(out)[3]) == pytest.approx((200, 40, 40), abs=8)


def test_another_shape_is_fitted_and_padded_not_stretched(tmp_path, plain, out):
    stitch(out, plain, make_clip(tmp_path / "low.mp4", 6, size=(96, 48), first=255))
    image = pictures(out)[24]
    assert max(image.getpixel((48, 3)) + image.getpixel((48, 61))) < 12
    assert number_on(image.crop((0, 8, 96, 56))) == 255


def test_rotated_clips_are_copied_when_they_are_most_of_it(tmp_path, out):
    phone = make_clip(tmp_path / "phone.mp4", rotation=90)
    upright = make_clip(tmp_path / "upright.mp4", 6, first=100)
    for reencode in (True, False):
        assert stitch(out, upright, phone, reencode=reencode) == MediaInfo("video/mp4", 96, 64, 1.25)
        assert numbers(out) == [*range(100, 106), *range(24)]
    assert hashes(out)[6:] == hashes(phone)


def test_clips_of_another_codec_stay_in_it_unless_one_must_change(tmp_path, out):
    clip = make_clip(tmp_path / "hevc.mp4", 12, **X265)
    stitch(out, clip, clip)
    assert hashes(out) == hashes(clip) * 2
    stitch(out, Clip(clip, 0.75), clip)
    assert numbers(out) == [*range(12), *[11] * 6, *range(12)]
    assert b"avcC" in out.read_bytes()


@pytest.mark.parametrize(
    ("rate", "expected"), [(12, [n // 2 for n in range(12)]), (48, list(range(0, 24, 2)))], ids=str
)
def test_another_frame_rate_keeps_its_speed(tmp_path, plain, out, rate, expected):
    stitch(out, plain, make_clip(tmp_path / "other.mp4", rate // 2, rate=rate))
    assert numbers(out)[24:] == expected


def test_uneven_frames_are_shown_at_their_times(tmp_path, plain, out):
    uneven = make_clip(tmp_path / "uneven.mkv", times=[Fraction(n, 24) for n in (0, 1, 2, 8, 9, 11)])
    stitch(out, uneven, plain)
    assert numbers(out) == [0, 1, 2, 2, 2, 2, 2, 2, 3, 4, 4, 5, *range(24)]


@pytest.mark.parametrize("rate", [24, 15, Fraction(30000, 1001)], ids=str)
def test_times_rounded_to_milliseconds_are_still_copied(tmp_path, out, rate):
    clips = [make_clip(tmp_path / name, 45, rate=rate) for name in ("a.mkv", "b.mp4")]
    assert stitch(out, *clips).seconds == round(float(90 / rate), 3)
    assert hashes(out) == hashes(clips[0]) + hashes(clips[1])


def test_a_clip_that_declares_no_frame_rate(tmp_path, plain, out):
    clip = make_clip(tmp_path / "bare.mkv", 1, first=9, codec="libvpx-vp9")
    content = clip.read_bytes()
    # The track's DefaultDuration becomes padding of the same length.
    at = content.index(b"\x23\xe3\x83\x84")
    clip.write_bytes(content[:at] + b"\xec\x86" + bytes(6) + content[at + 8 :])
    with av.open(str(clip)) as container:
        assert not container.streams.video[0].average_rate
    stitch(out, plain, clip, plain)
    assert numbers(out) == [*range(24), 9, *range(24)]


def test_frames_that_an_edit_list_hides_stay_hidden(tmp_path, plain, out):
    trimmed = make_clip(
        tmp_path / "cut.mp4", times=[Fraction(n - 5, 24) for n in range(24)], options=SHORT_GOP
    )
    stitch(out, plain, trimmed)
    assert numbers(out) == [*range(24), *range(5, 24)]
    assert hashes(out)[-16:] == hashes(trimmed)[-16:]


def test_a_clip_that_begins_inside_an_open_group_starts_at_its_first_whole_frame(tmp_path, plain, out):
    whole, torn = make_clip(tmp_path / "whole.mp4", options=OPEN_GOP), tmp_path / "torn.mkv"
    with av.open(str(whole)) as source, av.open(str(torn), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in list(source.demux())[5:-1]:
            packet.stream = stream
            target.mux(packet)
    stitch(out, plain, torn)
    assert numbers(out) == [*range(24), *range(8, 24)]


def test_reencoding_leaves_one_set_of_settings(tmp_path, plain, out):
    stitch(out, plain, make_clip(tmp_path / "b.mp4", first=24, options={"crf": "30"}), reencode=True)
    assert numbers(out) == list(range(48))
    assert all(packet[4] & 0x1F != 7 for packet in packets_of(out))


def test_the_result_says_that_it_is_generated(tmp_path, out):
    clip = make_clip(tmp_path / "a.mp4", 3, tags={"comment": "An animatic.", "location": "+1.0+2.0/"})
    stitch(out, clip)
    stitch(clip, out)
    with av.open(str(clip)) as container:
        tags = container.metadata
    assert tags["comment"] == "AI-generated video. An animatic."
    assert tags["digital_source_type"].endswith("/trainedAlgorithmicMedia")
    assert "location" not in tags
    assert clip.read_bytes().count(b"Iptc4xmpExt:DigitalSourceType") == 1
