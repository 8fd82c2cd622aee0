"""What a turn asks of DynamoDB. The rig has no rate limit, which adds one write."""

from tests.bench.aws_calls import recorded
from tests.bench.turn_requests import conversation_after, counted


def test_a_turns_requests_grow_with_neither_its_reply_nor_its_history(rig, user, model):
    short, long = (
        counted(rig, model, user, tokens, conversation_after(rig, user, runs))
        for tokens, runs in ((100, 3), (1000, 30))
    )
    del short["s3"], long["s3"]
    assert short == long


def test_three_round_trips_stand_before_the_model_and_one_of_them_writes_the_run(rig, user, model):
    before = []
    model.otherwise = lambda body: before.extend(calls) or (model.default_text,)
    with recorded() as calls:
        user.hear(clientTurnId="first")
    assert [call.operation for call in before] == ["GetItem", "BatchGetItem", "TransactWriteItems"]
