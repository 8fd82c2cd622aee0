import asyncio
import socket
from contextlib import aclosing
from dataclasses import replace

import pytest

from shotcaller.adapters.llm.openai_chat import OpenAIChat
from shotcaller.ports.chat import ChatFailure, ChatRequest, Finish, Message, Text, Thinking, ToolCall, Usage
from tests.doubles.chat import DROP, STALL, ChatDouble, choice, error, model_text, thinking

REQUEST = ChatRequest((Message("system", "Direct."), Message("user", "保温杯")), 48_000, 0.7)
ENDING = [Finish("stop"), Usage(120, 80)]


@pytest.fixture
def chat():
    with ChatDouble() as double:
        yield double


@pytest.fixture
def model(chat):
    return OpenAIChat(chat.base_url, chat.api_key, "director")


async def collect(model, request=REQUEST):
    return [chunk async for chunk in model.stream(request)]


def call(model, request=REQUEST):
    return asyncio.run(collect(model, request))


def failure_of(model):
    with pytest.raises(ChatFailure) as raised:
        call(model)
    return raised.value


@pytest.mark.parametrize("habit", [{}, {"split_bytes": 3}, {"snapshots": True}, {"plain": True}])
def test_the_answer_arrives_whole(chat, model, habit):
    text = model_text(reply="好的😀\u2028请看")
    chat.reply(text, **habit)
    chunks = call(model)
    assert "".join(chunk.text for chunk in chunks[:-2]) == text
    assert chunks[-2:] == ENDING


def test_what_is_sent(chat, model):
    call(
        model, replace(REQUEST, messages=(Message("system", "看\ud83d"), Message("user", "This", (b"jpg",))))
    )
    image = {"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,anBn"}}
    assert chat.calls[0] == {
        "model": model.name,
        "messages": [
            {"role": "system", "content": "看?"},
            {"role": "user", "content": [{"type": "text", "text": "This"}, image]},
        ],
        "stream": True,
        "stream_options": {"include_usage": True},
        "temperature": 0.7,
        "max_tokens": 48_000,
    }


def test_no_key_means_no_header():
    with ChatDouble(api_key="") as chat:
        assert call(OpenAIChat(f"{chat.base_url}/", "", "local"))[-2:] == ENDING
        assert "authorization" not in chat.requests[0].headers


def test_a_connection_is_reused_within_an_event_loop_and_not_beyond(chat, model):
    async def twice():
        return await collect(model), await collect(model)

    assert asyncio.run(twice()) == (call(model),) * 2
    first, second, third = (request.client_port for request in chat.requests)
    assert first == second != third


def test_a_lost_connection_ends_the_stream_unfinished(chat, model):
    chat.reply(thinking(), "half", DROP)
    assert call(model) == [Thinking(), Text("half")]


def test_an_error_after_the_first_text_is_raised(chat, model):
    async def read():
        async for chunk in model.stream(REQUEST):
            chunks.append(chunk)

    chunks = []
    chat.reply("half", error(f"Overloaded for {chat.api_key}"))
    with pytest.raises(ChatFailure, match=r"Overloaded for \[hidden\]") as raised:
        asyncio.run(read())
    assert chunks == [Text("half")]
    assert raised.value.passing


@pytest.mark.parametrize(
    ("status", "passing"), [(429, True), (500, True), (503, True), (400, False), (401, False), (307, False)]
)
def test_a_failed_call_is_not_repeated(chat, model, status, passing):
    chat.fail(status, f"No, {chat.api_key}. " * 100)
    failure = failure_of(model)
    assert failure.passing is passing
    assert f"HTTP {status}: No" in str(failure)
    assert chat.api_key not in str(failure)
    assert len(str(failure)) < 250
    assert len(chat.calls) == 1


def test_no_connection_passes():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert failure_of(OpenAIChat(f"http://127.0.0.1:{deaf.getsockname()[1]}", "", "local")).passing


def test_bad_settings_last(chat):
    assert not failure_of(OpenAIChat("v1", "", "local")).passing
    assert not failure_of(OpenAIChat(chat.base_url, "密钥", "local")).passing
    assert not chat.requests


def test_closing_the_stream_hangs_up(chat, model):
    async def leave():
        async with aclosing(model.stream(REQUEST)) as stream:
            assert await anext(stream) == Text("first")
        assert await asyncio.to_thread(chat.requests[0].left.wait, 10)

    chat.reply("first", STALL, "never")
    asyncio.run(leave())


def test_cancelling_the_reader_hangs_up(chat, model):
    async def leave():
        stream = model.stream(REQUEST)
        await anext(stream)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(stream), 0.01)
        assert await asyncio.to_thread(chat.requests[0].left.wait, 10)

    chat.reply("first", STALL, "never")
    asyncio.run(leave())


def test_text_is_passed_on_before_the_answer_ends(chat, model):
    async def read():
        stream = model.stream(REQUEST)
        first = await anext(stream)
        chat.release()
        return [first] + [chunk async for chunk in stream]

    chat.reply("first", STALL, "second")
    assert asyncio.run(read()) == [Text("first"), Text("second"), *ENDING]


@pytest.mark.parametrize(
    ("complaint", "changes"),
    [
        ("max_tokens is too large: 48000. This model supports at most 12288 tokens.", {"max_tokens": 12_288}),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", {"max_tokens": 8192}),
        ("max_tokens: 48000 > 4096, the most for model-3-5-20241022", {"max_tokens": 4096}),
        ("maxOutputTokens must be from 1 (inclusive) to 8193 (exclusive)", {"max_tokens": 8192}),
        ("max_tokens is too large", {"max_tokens": 16_384}),
        (
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_tokens": None, "max_completion_tokens": 48_000},
        ),
        ("'temperature' does not support 0.7 with this model.", {"temperature": None}),
        ("Unrecognized request argument supplied: stream_options", {"stream_options": None}),
    ],
)
def test_a_rejected_parameter_is_adapted_and_remembered(chat, model, complaint, changes):
    chat.fail(400, complaint)
    assert Finish("stop") in call(model)
    call(model)
    rejected, adapted, later = chat.calls
    assert adapted == later == {name: value for name, value in (rejected | changes).items() if value}


def test_a_learned_cap_does_not_raise_a_smaller_limit(chat, model):
    chat.fail(400, "Must be at most 8192.", param="max_tokens")
    call(model)
    call(model, replace(REQUEST, max_tokens=500))
    assert [body["max_tokens"] for body in chat.calls] == [48_000, 8192, 500]


def test_one_long_prompt_does_not_lower_the_cap_for_good(chat, model):
    chat.fail(400, "'max_tokens' is too large: the maximum context length is 32768 and 30000 are input.")
    call(model)
    call(model)
    assert [body.get("max_tokens") for body in chat.calls] == [48_000, None, 48_000]


def test_adapting_is_bounded(chat, model):
    for cap in range(9000, 1000, -1000):
        chat.fail(400, f"max_tokens must be at most {cap}")
    assert not failure_of(model).passing
    assert len(chat.calls) == 6


def fragment(name=None, arguments="", **fields):
    return choice(delta={"tool_calls": [{"function": {"name": name, "arguments": arguments}, **fields}]})


@pytest.mark.parametrize(
    "fragments",
    [
        [
            fragment("a", '{"x"', index=0, id="1"),
            fragment("b", "{}", index=1, id="2"),
            fragment(None, ": 1}", index=0),
        ],
        [
            fragment("a", '{"x"', index=0, id="1"),
            fragment("a", ": 1}", index=0, id="1"),
            fragment("b", "{}", index=0, id="2"),
        ],
        [fragment("a", {"x": 1}, id="1"), fragment("b", {}, id="2")],
        [fragment("a", '{"x": 1}', index=0), fragment("b", "{}", index=1)],
        [fragment("a", '{"x": 1}', index=0, id="1"), fragment("b", "{}", index=1, id="1")],
    ],
    ids=["interleaved", "one index", "no index, parsed", "no ids", "one id"],
)
def test_calls_are_put_together_however_they_are_sent(chat, model, fragments):
    chat.reply(*fragments)
    *_, first, second, finish, _ = call(model)
    assert [(one.name, one.arguments) for one in (first, second)] == [("a", '{"x": 1}'), ("b", "{}")]
    assert (len({first.id, second.id, ""}), finish) == (3, Finish("tools"))


def test_half_a_character_in_a_call_is_replaced(chat, model):
    chat.reply(fragment("a\ud800", "{}", id="1\ud800"))
    *_, made, _, _ = call(model)
    assert made == ToolCall("1\ufffd", "a\ufffd", "{}")


def test_a_gateway_gets_back_its_reasoning_and_signatures(chat, model):
    extra = {"google": {"thought_signature": "c2ln"}}
    chat.reply(thinking("Look "), thinking("first."), fragment("a", '{"x', id="1", extra_content=extra))
    *_, made, replay, _, _ = call(model)
    later = Message("assistant", "", tool_calls=(made,), replay=replay), Message("tool", "no", call_id="1")
    call(model, replace(REQUEST, messages=REQUEST.messages + later))

    sent = chat.calls[1]["messages"][2]
    assert (made, sent["reasoning_content"]) == (ToolCall("1", "a", '{"x'), "Look first.")
    assert sent["tool_calls"] == [
        {"id": "1", "type": "function", "function": {"name": "a", "arguments": "{}"}, "extra_content": extra}
    ]
