import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
from playwright.sync_api import expect

from tests.browser.acting import attach, button, downloaded, say
from tests.browser.visits import MARKUP, assert_usable
from tests.doubles.chat import tool_call
from tests.support.reviewing import SCRIPT, Reviewing, conclude
from tests.support.user import ok


def workbook(*names):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, name in enumerate(names, 1):
        sheet = book.create_sheet(name)
        sheet.append(["Shot", "Seconds", "Visual", "Dialogue"])
        sheet.append([1, 4, f"A flask on shelf {number}.", "Stay warm."])
    book.save(file)
    return file.getvalue()


def test_a_workbook_becomes_a_batch_whose_failed_item_is_bought_again_alone(visit, merchant, ark):
    ark.fail_task(prompt="shelf 2")
    page = visit(merchant)
    attach(page, "ads.xlsx", workbook("<b>Morning", "Evening"), "application/octet-stream")
    expect(page.get_by_label("Script to use")).to_contain_text("All 2 scripts")
    say(page, "")
    expect(page.get_by_role("article")).to_contain_text("<b>Morning")
    assert not ark.creates
    button(page, "Confirm").dblclick()
    expect(page.get_by_role("heading", name="Your videos")).to_be_visible()

    page.reload()
    expect(page.get_by_text("1 of 2 ready · 1 failed")).to_be_visible(timeout=90_000)
    assert_usable(page)
    button(page, "Retry Evening").click()
    script = page.get_by_role("dialog").get_by_label("Script")
    for before, after in (("shelf 2", "shelf 3"), ("shelf 3", "shelf 4")):
        button(page, "Change the script").click()
        script.fill(script.input_value().replace(before, after))
        button(page, "Save and see the price").click()
    button(page, "Confirm retry").dblclick()
    expect(page.get_by_text("2 of 2 ready")).to_be_visible(timeout=90_000)
    saved = downloaded(page, button(page, "Download all"))

    assert len(zipfile.ZipFile(saved.path()).namelist()) == 2
    assert "shelf 4" in str(ark.creates[-1].json)
    (batch,) = ok(merchant.get("long/batches"))["batches"]
    assert (len(ark.creates), merchant.credits()[2:]) == (3, (0, batch["creditsSpent"]))


def test_a_review_changes_the_script_only_once_it_is_accepted(visit, rig, user, model):
    turn = user.say("make a video from this script", script=SCRIPT)
    script = f"assistant/conversations/{turn['conversationId']}/script"
    model.reply(tool_call("read_script"))
    model.reply(conclude([{"shot": 1, "seconds": 3, "dialogue": "Lin: Hot all day.", "reason": MARKUP}]))
    page = visit(user, f"/c/{turn['conversationId']}")
    page.get_by_role("button", name="Review", exact=True).click()
    button(page, "The opening").click()
    button(page, "Start the review").click()
    page.get_by_label("Anything to add").fill("keep it warm")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You said: keep it warm")).to_be_visible()
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as worker:
        worker.submit(Reviewing(rig, user, review_id=page.url.rpartition("/")[2]).work).result()

    expect(page.get_by_role("blockquote")).to_have_text("steel flask on a desk")
    expect(page.get_by_role("deletion")).to_have_text(["7 s", "for 24 hours"])
    expect(page.get_by_role("insertion")).to_have_text(["3 s", "all day"])
    expect(page.get_by_role("article")).to_contain_text(MARKUP)
    assert_usable(page)
    assert ok(user.get(script))["revision"] == 1

    button(page, "Accept").dblclick()
    expect(page.get_by_role("heading", name="Retrospective")).to_be_visible()
    revised = ok(user.get(script))
    assert (revised["revision"], revised["script"]["shots"][0]["seconds"]) == (2, 3)
    assert user.credits() == (1000, 0, 0, 0)
