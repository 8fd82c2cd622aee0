import re

import httpx
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from tests.browser.acting import button
from tests.browser.visits import MARKUP, assert_usable


def test_signing_in_by_key_and_by_link_on_a_phone(visit, merchant):
    merchant.say(f"hello {MARKUP}")
    page = visit(merchant, "/conversations", width=390, scheme="dark", signed_in=False)
    page.get_by_label("API key").fill("sc_wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    assert_usable(page)

    page.get_by_label("API key").fill(merchant.key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("main").get_by_role("link")).to_contain_text(MARKUP)
    button(page, "Menu").click()
    button(page, "Settings").dblclick()
    page.get_by_label("Language").select_option("zh")
    expect(page.get_by_role("heading", name="全部对话")).to_be_visible()
    assert_usable(page)

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_role("banner")).to_be_visible()
    button(page, "菜单").click()
    button(page, "设置").click()
    button(page, "退出登录").click()
    expect(other_tab.get_by_label("API 密钥")).to_be_visible()
    page.reload()
    expect(page.get_by_label("API 密钥")).to_be_visible()
    page.goto(f"{merchant.url}/#key={merchant.key}")
    expect(page.get_by_role("banner")).to_contain_text("1,000 积分")
    assert merchant.key not in page.url


def test_the_page_is_fresh_and_strict_and_its_files_are_kept(stack):
    with httpx.Client(base_url=stack.url, trust_env=False) as client:
        page = client.get("/")
        policy = page.headers["content-security-policy"]
        assert page.headers["cache-control"] == "no-cache"
        assert "unsafe" not in policy
        assert f"connect-src 'self' {stack.aws_endpoint}" in policy

        files = [client.get(address) for address in re.findall(r'(?:src|href)="(console/.*?)"', page.text)]
        types = [file.headers["content-type"].partition(";")[0] for file in files]
        assert types == ["image/svg+xml", "text/css", "text/javascript"]
        assert all("immutable" in file.headers["cache-control"] for file in files)
        folder = files[0].url.path.rpartition("/")[0]
        for missing in (f"{folder}/%2e%2e/api.py", f"{folder}/index.html", "/console/older/main.js"):
            assert client.get(missing).status_code == 404


def test_a_stage_without_its_slash_is_sent_to_it(rig):
    app = rig.apps["ApiFunction"]

    async def behind_a_stage(scope, receive, send):
        await app(scope | {"aws.event": {"requestContext": {"path": "/live"}}}, receive, send)

    answer = TestClient(behind_a_stage).get("/?code=1", follow_redirects=False)
    assert (answer.status_code, answer.headers["location"]) == (307, "./live/?code=1")
