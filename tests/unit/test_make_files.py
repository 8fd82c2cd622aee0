"""What `make` refuses before it starts a stack or buys anything."""

import socket
from pathlib import Path

import pytest

from shotcaller_ops.cli import client
from shotcaller_ops.cli.make.command import make
from shotcaller_ops.cli.make.lock import only_maker_of
from shotcaller_ops.cli.make.receipts import Receipts
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.cli.servers import remote_client
from shotcaller_ops.errors import BadInput, Failed


def wish_for(output, image="flask.jpg"):
    return Wish("an ad", (Path(image),), None, None, Path(output))


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ad.csv").write_text("Visual,Seconds\nA flask,4\n")
    Path("flask.jpg").write_text("a picture")
    Path("loop").symlink_to("loop")


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        (wish_for("ad.csv"), "one of the inputs"),
        (wish_for("flask.jpg"), "one of the inputs"),
        (wish_for("no/such/out.mp4"), "no/such"),
        (wish_for("a" * 300), "too long"),
        (wish_for("loop"), "symbolic links"),
        (wish_for("out.mp4", image="none.jpg"), "none.jpg is missing"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(wish, cause):
    with pytest.raises(BadInput, match=cause):
        wish.with_script(Path("ad.csv")).check()


def test_one_request_for_one_output_has_one_maker_at_a_time():
    folder = Path("receipts")
    with (
        only_maker_of(wish_for("a.mp4"), folder),
        only_maker_of(wish_for("b.mp4"), folder),
        pytest.raises(Failed, match="not bought again"),
        only_maker_of(wish_for("a.mp4"), folder),
    ):
        pass
    assert list(folder.iterdir()) == []


def test_a_state_folder_that_holds_other_files_is_left_as_it_was():
    with pytest.raises(BadInput, match="holds other files"):
        make("an ad", state=Path())
    assert not Path("receipts").exists()


def test_a_server_that_has_stopped_is_named_with_the_setting_that_points_to_it(monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SHOTCALLER_URL", url := f"http://127.0.0.1:{held.getsockname()[1]}")
        monkeypatch.setenv("SHOTCALLER_API_KEY", "key")
        monkeypatch.setattr(client, "_TRIES", 1)
        with pytest.raises(Failed, match=rf"SHOTCALLER_URL={url} \(Connection refused\)"):
            remote_client("en").call("GET", "account")


def test_a_damaged_receipt_is_named_and_not_passed_over():
    Path("run_1.json").touch()
    with pytest.raises(Failed, match=r"run_1\.json is damaged"):
        list(Receipts(Path()).left_behind())
