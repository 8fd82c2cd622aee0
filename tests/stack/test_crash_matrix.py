"""One trial of docs/crashes.md, so that the benchmark keeps working."""

import os
from unittest import mock

import pytest

from tests.bench.crashes import ours
from tests.bench.crashes.trial import MISHAPS, LaggingArk
from tests.doubles.receiver import Receiver


@pytest.mark.slow
def test_a_handler_killed_after_the_provider_accepts_buys_once_and_delivers(tmp_path):
    mishap = next(one for one in MISHAPS if one.kill == "SENT_BEFORE_RECORDED")
    with (
        mock.patch.dict(os.environ),
        LaggingArk() as ark,
        Receiver() as receiver,
        ours.mortal_stack(tmp_path / "stack", ark) as stack,
    ):
        assert ours.trial(stack, ark, receiver, mishap) == "ok"
