"""What a slip would lose, or buy."""

from playwright.sync_api import expect

from tests.browser.acting import button, say
from tests.browser.visits import MARKUP
from tests.support.user import eventually, ok


def test_a_field_survives_a_reload_and_one_plan_at_a_time_can_be_confirmed(visit, user):
    first = user.say()
    second = user.say("make a 12 second ad for my desk lamp", after=first)
    page = visit(user, f"/c/{first['conversationId']}")
    picture = page.get_by_label("Picture, shot 1")
    picture.fill(MARKUP)
    page.reload()
    expect(picture).to_have_value(MARKUP)
    eventually(lambda: user.run(second)["steps"][-1]["plan"]["planHash"] != second["plan"]["planHash"])

    confirm, not_bought = button(page, "Confirm"), page.get_by_text("Nothing was bought")
    expect(confirm).to_be_enabled()
    ok(user.edit(second | {"plan": user.run(second)["steps"][-1]["plan"]}, params={"resolution": "1080p"}))
    say(page, "confirm")
    not_bought.click()
    button(page, "Return to this plan").dblclick()
    say(page, "confirm")
    expect(not_bought).to_be_visible()
    assert user.credits() == (1000, 0, 0, 0)
    confirm.click()
    expect(page.get_by_text("Queued")).to_be_visible()
    assert [user.run(turn)["status"] for turn in (first, second)] == ["running", "waiting_input"]


def test_leaving_an_edited_skill_asks_first(visit, rig):
    with rig.user(role="operator") as operator:
        page = visit(operator, "/admin/library/skills")
        name = page.get_by_label("Name (English)")
        name.fill("Slow pour")
        page.get_by_role("link", name="Videos").click()
        button(page, "Not now").click()
        expect(name).to_have_value("Slow pour")
        assert page.url.endswith("/admin/library/skills")

        page.get_by_role("link", name="Videos").click()
        button(page, "Discard changes").click()
        expect(page.get_by_role("heading", name="No videos yet")).to_be_visible()
