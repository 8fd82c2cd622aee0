"""What a user, or the network, does to a page."""


def say(page, message):
    box = page.get_by_role("textbox", name="Message")
    box.fill(message)
    box.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name)


def requests_to(page, ending):
    seen = []
    page.on("request", lambda request: request.url.endswith(ending) and seen.append(request.post_data_json))
    return seen


def route_once(page, pattern, answer):
    """With `times=1`, Playwright stops intercepting just as the next request leaves, and can lose it."""
    answers = [answer]
    page.route(pattern, lambda route: answers.pop()(route) if answers else route.fallback())


def lose_the_answer(route):
    route.fetch()
    route.abort()


def attach(page, name, content, content_type):
    page.locator(".composer input[type=file]").set_input_files(
        {"name": name, "mimeType": content_type, "buffer": content}
    )


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value


def held_back(page, pattern):
    """The next such request waits until the function that this gives is called."""
    held = []
    route_once(page, pattern, held.append)

    def release():
        while not held:
            page.wait_for_timeout(20)
        held[0].fallback()

    return release
