import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    attach,
    button,
    downloaded,
    held_back,
    lose_the_answer,
    requests_to,
    route_once,
    say,
)
from tests.browser.visits import MARKUP, assert_usable
from tests.doubles import samples
from tests.doubles.chat import DROP, REPLY, SCRIPT, STALL, model_text
from tests.support import sources
from tests.support.analysing import DESCRIPTION
from tests.support.user import ASK, CONFIRM, ok
from tests.support.videos import played

STREAM = "**/parse-stream"


def test_from_a_request_to_a_playing_video_through_reloads_and_a_lost_connection(visit, merchant, model, ark):
    text = model_text(f"Here it is. {MARKUP}", SCRIPT.replace("Opening", MARKUP))
    cut = text.index("[Shot 3]") + 30
    model.reply(text[:cut], STALL)
    model.default_text = text
    page = visit(merchant)
    turns, confirmations = requests_to(page, "parse-stream"), requests_to(page, CONFIRM)
    box = page.get_by_role("textbox", name="Message")

    attach(page, f"{MARKUP}.jpg", samples.jpeg(720, 1280), "image/jpeg")
    box.fill(f"{ASK} {MARKUP}")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(page.get_by_text("Uploaded")).to_be_visible()
    expect(page.get_by_text(f"{MARKUP}.jpg")).to_be_visible()
    assert not turns
    box.press("Enter")
    expect(page.get_by_role("region", name="Storyboard")).to_contain_text(MARKUP)
    expect(button(page, "Stop")).to_be_visible()

    page.reload()
    expect(button(page, "Confirm")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text(f"Here it is. {MARKUP}")
    expect(page.get_by_role("log").get_by_role("img")).to_have_js_property("naturalWidth", 72)
    assert len(turns) == 2
    assert len(ok(merchant.get("assistant/runs"))["runs"]) == 1
    assert_usable(page)

    ark.hold("running")
    button(page, "Confirm").dblclick()
    expect(page.get_by_text("In progress")).to_be_visible()
    page.reload()
    expect(page.get_by_text("In progress")).to_be_visible()
    page.context.set_offline(True)
    ark.release()
    (task,) = ok(merchant.get("long/history"))["tasks"]
    spent = merchant.outcome(task["taskId"])["creditsSpent"]
    page.context.set_offline(False)

    video = page.locator("video")
    video.evaluate("video => video.play()")
    expect(video).not_to_have_js_property("currentTime", 0)
    expect(page.get_by_role("navigation")).to_contain_text(f"{1000 - spent} credits")
    assert (len(confirmations), len(ark.creates)) == (1, 1)
    file = downloaded(page, button(page, "Download"))
    assert file.suggested_filename == f"shotcaller-{task['taskId']}.mp4"
    assert played(file.path().read_bytes())[0] == pytest.approx(12, abs=0.2)

    page.get_by_role("link", name="Videos").click()
    expect(page.get_by_role("main").get_by_role("link")).to_contain_text(ASK)
    assert_usable(page)


def test_from_an_upload_to_a_remake_on_a_phone_in_chinese(visit, merchant, model, ark):
    model.reply(DESCRIPTION)
    model.fail(400, times=5)
    page = visit(merchant, width=390, locale="zh-CN", scheme="dark")
    expect(page.get_by_role("textbox")).to_be_visible()
    attach(page, "样片.mp4", sources.source((1, 2, 2), seed=71), "video/mp4")
    button(page, "发送").click()

    strip = page.get_by_role("list", name="参考视频")
    expect(strip.get_by_role("img")).to_have_count(3)
    button(page, "灵活").click()
    added = page.get_by_role("listitem").filter(has_text="AI 添加").get_by_role("button", name="移除")
    expect(added.first).to_be_visible()
    before = added.count()
    added.first.click()
    expect(added).to_have_count(before - 1)
    assert_usable(page)

    route_once(page, f"**/{CONFIRM}", lose_the_answer)
    button(page, "确认").click()
    expect(page.locator("video")).to_have_js_property("videoWidth", 128)
    (order,) = ark.creates
    assert "video_url" in [part["type"] for part in order.json["content"]]


def test_a_broken_or_empty_stream_falls_back_and_a_refusal_or_a_stop_does_not(visit, user, model):
    page = visit(user)
    streams, wholes = requests_to(page, "parse-stream"), requests_to(page, "/parse")
    route_once(page, STREAM, lose_the_answer)
    say(page, ASK)
    expect(button(page, "Confirm")).to_be_visible()
    assert (wholes, len(model.calls)) == (streams, 1)

    route_once(page, STREAM, lambda route: route.fulfill(content_type="text/event-stream", body=""))
    say(page, "confirm")
    expect(page.get_by_text("Queued")).to_be_visible()
    assert len(wholes) == 2

    attach(page, "broken.png", b"no picture", "image/png")
    say(page, "an ad for this mug")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was spent")
    box = page.get_by_role("textbox", name="Message")
    box.fill("in blue")
    button(page, "Edit").first.click()
    expect(box).to_have_value("an ad for this mug\nin blue")
    button(page, "Remove broken.png").click()

    model.reply(model_text()[:150], STALL)
    box.fill("make a 12 second ad for my mug ")
    box.press_sequentially("#multi")
    expect(page.get_by_role("option", name="Multi-role drama")).to_be_visible()
    box.press("Enter")
    box.press("Enter")
    expect(page.get_by_text(REPLY)).to_have_count(2)
    with page.expect_response("**/cancel"):
        button(page, "Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert ok(user.get("assistant/runs"))["runs"][0]["status"] == "cancelled"
    assert (streams[-1]["skills"], len(wholes)) == ([{"id": "multi-role-drama"}], 2)


@pytest.mark.slow
def test_an_edited_storyboard_is_what_is_priced_and_made(visit, user, rig, ark, model):
    model.reply(model_text()[:260], DROP)
    page = visit(user, f"/c/{user.say()['conversationId']}")
    button(page, "Try again").click()
    expect(button(page, "Confirm")).to_be_visible()
    turn = {"agentRunId": ok(user.get("assistant/runs"))["runs"][0]["id"]}
    first_price = user.run(turn)["steps"][-1]["plan"]["credits"]
    shot = page.get_by_role("region", name="Storyboard").get_by_role("listitem").first
    lines = page.get_by_label("Lines, shot 1")
    lines.fill("Lin: " + "very " * 13 + "hot")
    expect(shot).to_contain_text("14 of 12 words · too long")
    # Leaving the field saves it, so this click must not confirm the plan from before the edit.
    button(page, "Confirm").click()
    expect(button(page, "Retime")).to_be_visible()
    assert user.run(turn)["status"] == "waiting_input"
    button(page, "Confirm").click()
    expect(page.get_by_role("alert")).to_contain_text("shot 1")
    button(page, "Retime").click()
    expect(shot).not_to_contain_text("too long")

    button(page, "Undo").click()
    expect(shot).to_contain_text("too long")
    expect(button(page, "Undo")).not_to_have_attribute("aria-busy", "true")
    button(page, "Undo").click()
    expect(lines).to_have_value("Lin: Still hot from last night.")

    button(page, "Export").click()
    table = downloaded(page, button(page, ".csv")).path().read_bytes().replace(b"never leaks", b"never drips")
    with page.expect_file_chooser() as chooser:
        button(page, "Import").click()
    chooser.value.set_files({"name": "script.csv", "mimeType": "text/csv", "buffer": table})
    expect(page.get_by_label("Lines, shot 2")).to_have_value("Lin: And it never drips.")
    release = held_back(page, "**/plan")
    button(page, "Remove shot 3").click()
    expect(page.locator(".shots")).to_have_js_property("inert", True)
    release()
    expect(page.get_by_text("8 s · 9:16")).to_be_visible()
    release = held_back(page, "**/plan")
    page.get_by_label("Sound").select_option("false")
    page.get_by_label("Shape").select_option("16:9")
    release()
    expect(page.get_by_text("8 s · 16:9")).to_be_visible()
    expect(page.get_by_label("Sound")).to_have_value("false")

    price = user.run(turn)["steps"][-1]["plan"]["credits"]
    assert price < first_price
    button(page, f"Confirm · {price} credits").click()
    expect(page.get_by_text("Queued")).to_be_visible()
    rig.work(user.run(turn)["steps"][-1]["taskId"])
    (order,) = ark.tasks
    assert (order.duration, order.ratio, "never drips" in str(order.body)) == (8, "16:9", True)


@pytest.mark.slow
def test_a_failure_is_retried_a_segment_redone_and_an_unknown_outcome_explained(visit, user, rig, ark):
    turn = user.say(script=SCRIPT.replace("(4s)", "(6s)"), message="make a video from this script")
    ark.fail_task(ark.unsafe_code, prompt="slides into a bag")
    rig.work(user.buy(turn), rounds=2)
    page = visit(user, f"/c/{turn['conversationId']}")
    expect(page.get_by_role("alert")).to_contain_text("Stopped by a content check")
    assert_usable(page)

    page.get_by_label("Picture, shot 3").fill("The flask on a shelf.")
    page.keyboard.press("Tab")
    button(page, "Confirm retry with your edits").dblclick()
    expect(button(page, "Cancel")).to_be_visible()
    rig.work(user.run(turn)["steps"][-1]["taskId"], rounds=2)
    button(page, "Redo segment 2").click()
    button(page, "See the price").click()
    expect(page.get_by_text("Kept, free")).to_be_visible()
    assert len(ark.creates) == 3
    assert "on a shelf" in str(ark.creates[-1].json)

    page.reload()
    ark.accept_then("drop")
    button(page, "Confirm").click()
    expect(button(page, "Cancel")).to_be_visible()
    rig.work(ok(user.get("long/history"))["tasks"][0]["taskId"])
    expect(page.get_by_text("could buy it twice")).to_be_visible()
    expect(button(page, "Confirm")).to_have_count(0)

    button(page, "Settings").click()
    page.get_by_label("debug").check()
    page.keyboard.press("Escape")
    button(page, "Debug").click()
    expect(page.get_by_role("dialog")).to_contain_text(turn["understanding"]["rule"])
    assert_usable(page)
