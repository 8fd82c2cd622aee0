import pytest
from playwright.sync_api import expect

from tests.browser.acting import button, say
from tests.browser.visits import MARKUP, assert_usable
from tests.doubles.oidc import OidcDouble
from tests.support.access import configure
from tests.support.user import ASK, eventually, ok


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def press(page, name):
    button(page, name).last.click()


@pytest.fixture
def skill(rig):
    """An operator, and a skill that is gone afterwards."""
    with rig.user(role="operator") as operator:
        body = {
            "id": "slow-pour",
            "name": f"Pour {MARKUP}",
            "systemFragment": "Open on a pour. End on the lid.",
        }
        ok(operator.post("admin/skills", json=body))
        yield operator
        operator.delete("admin/skills/slow-pour")


def test_an_edited_skill_changes_the_next_turn_and_is_unlocked_once(visit, skill, model):
    page = visit(skill, "/admin/library")
    follow(page, f"Pour {MARKUP}")
    text = page.get_by_label("System text (English)")
    text.fill("🍵" * 601)
    expect(text).to_have_accessible_description("601 / 600: 1 too many")
    text.fill("Open on rising steam. Hold it. Then cut to the maker's mark.")
    press(page, "Save")
    expect(page.get_by_role("region", name="System side")).to_contain_text("Open on rising steam.")
    assert_usable(page)

    page.goto(f"{skill.url}/#/skills")
    press(page, "Read Pour")
    expect(page.get_by_role("dialog")).to_contain_text("The first")
    assert "maker's mark" not in page.content()
    button(page, "Unlock · 10 credits").dblclick()
    expect(page.get_by_role("dialog")).to_contain_text("maker's mark")
    assert skill.credits() == (990, 0, 0, 10)

    press(page, "Use Pour")
    say(page, ASK)
    expect(button(page, "Confirm")).to_be_visible()
    assert "Open on rising steam." in model.system()
    follow(page, "Account")
    expect(page.get_by_role("listitem").first).to_contain_text("Skill unlocked")


def test_a_saved_product_reaches_the_model_and_is_erased(visit, user, model):
    page = visit(user, "/products", width=390, scheme="dark")
    press(page, "Add a product")
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_label("Selling points").fill("Hot for 12 hours\n\nNever leaks")
    press(page, "Save")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    assert_usable(page)
    press(page, "Make a video")
    expect(page.get_by_label("Product")).to_contain_text(MARKUP)
    say(page, ASK)
    assert "Never leaks" in str(eventually(lambda: model.calls))
    expect(button(page, "Confirm")).to_be_visible()

    page.goto(f"{user.url}/#/account?tab=data")
    press(page, "Erase my data")
    expect(button(page, "Erase for good")).to_be_disabled()
    page.get_by_label("to go on").fill("erase")
    press(page, "Erase for good")
    expect(page.get_by_text("Your data is erased")).to_be_visible()
    assert ok(user.get("account/products"))["products"] == []


def test_signing_in_at_the_issuer_returns_to_the_same_view(visit, rig, user):
    with OidcDouble() as issuer:
        configure(rig, issuer.settings | {"SHOTCALLER_WELCOME_CREDITS": "50"})
        policy = user.get(user.url).headers["content-security-policy"].split("; ")
        (allowed,) = (rule.split()[3:] for rule in policy if rule.startswith("connect-src"))
        assert allowed == [issuer.base_url.removesuffix(issuer.prefix)]

        page = visit(user, "/account", signed_in=False)
        page.goto(f"{user.url}/?code=stray&state=other#/account")
        expect(page.get_by_role("alert")).to_contain_text("not begun in this tab")
        page.goto(f"{user.url}/#/account")
        press(page, "single sign-on")
        expect(page.get_by_role("main")).to_contain_text(f"{issuer.subject}@shop.example")
        expect(page.get_by_role("main")).to_contain_text("+50")
        assert page.url == f"{user.url}/#/account"
        assert sum(request.path.endswith("/token") for request in issuer.requests) == 1
