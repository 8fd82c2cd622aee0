"""The console in a browser."""

from axe_playwright_python.sync_playwright import Axe

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


class Visits:
    def __init__(self, browser):
        self.browser, self.contexts, self.errors = browser, [], []

    def open(self, user, path="/", *, width=1440, locale="en-US", scheme="light", signed_in=True):
        context = self.browser.new_context(
            viewport={"width": width, "height": 900 if width > 600 else 844},
            locale=locale,
            color_scheme=scheme,
            reduced_motion="reduce",
        )
        self.contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._logged)
        page.goto(f"{user.url}/#key={user.key}" if signed_in else user.url)
        if path != "/":
            page.goto(f"{user.url}/#{path}")
        return page

    def close(self):
        for context in self.contexts:
            context.close()

    def _logged(self, message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            self.errors.append(message.text)


def assert_usable(page):
    """Nothing that axe-core calls serious, nothing wider than the screen, and no element made of `MARKUP`."""
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    assert not [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]]
    assert page.evaluate(
        "[...document.querySelectorAll('html, main')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    assert page.locator("img[src=x], b").count() == 0
