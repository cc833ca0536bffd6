import shutil

import pytest

import bownership
from bownership.annotate.secret import launcher
from tests.helpers import typed

ON_BORDER = """border => {
    const path = document.querySelectorAll('#borders .line')[border];
    const middle = path.getPointAtLength(path.getTotalLength() / 2);
    const point = middle.matrixTransform(path.getScreenCTM());
    return [point.x, point.y];
}"""


class Tab:
    def __init__(self, browser, address):
        self.page, self.errors, self.requests = browser.new_page(), [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[data-busy=false]")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def choose(self, name):
        self.page.get_by_role("button", name=name).click()
        self.settle()

    def click(self, border):
        self.page.mouse.click(*self.page.evaluate(ON_BORDER, border))
        self.settle()

    def side(self, border):
        return self.page.locator("#borders g").nth(border).get_attribute("data-side")

    def text(self, name):
        return self.page.inner_text(f"#{name}")


@pytest.fixture
def server(serve, fresh):
    return serve(fresh)


def test_flip_undo_reload_accept_and_train(browser, server, fresh, cli):
    def saved():
        return bownership.load(fresh / "annotations/coffee.json")

    tab = Tab(browser, server.address)
    tab.choose("coffee")
    before = tab.side(0)
    tab.click(0)
    assert (tab.side(0) != before, saved().borders[0].status) == (True, "corrected")
    tab.press("z")
    assert (tab.side(0), saved().has_confirmed) == (before, False)
    tab.press("y", "i", "+", "0")
    tab.page.reload()
    tab.settle()
    assert (tab.text("name"), tab.side(0) != before, saved().scene) == ("coffee", True, "indoor")
    tab.page.mouse.move(*tab.page.evaluate(ON_BORDER, 0))
    tab.press("x")
    assert tab.text("claim").startswith("No occlusion")
    tab.press("Enter")
    assert (tab.text("count"), tab.text("name") != "coffee") == ("1 of 3 done", True)
    assert {border.status for border in saved().borders} == {"accepted", "no-occlusion"}
    tab.press("p")
    assert tab.text("name") == "coffee"
    assert not tab.errors
    assert all(address.startswith(server.root) for address in tab.requests)

    cli("train", fresh, "-o", "mine.npz", "--start", "fast", "--steps", 10)
    assert cli.json("evaluate", fresh, "--model", "mine.npz")["images"] == 1
    assert "own proposals" in cli("evaluate", fresh).out


def test_the_least_certain_image_comes_first(browser, server):
    tab = Tab(browser, server.address)
    listing = tab.page.request.get(f"{server.root}api/folder?token={server.token}").json()
    assert tab.text("name") == max(zip(listing["doubt"], listing["names"], strict=True))[1]


def test_a_second_tab_does_not_overwrite_the_first(browser, server, fresh):
    first, second = Tab(browser, server.address), Tab(browser, server.address)
    first.press("f")
    [path] = (fresh / "annotations").glob("*.json")
    before = path.read_bytes()
    second.press("Enter")
    assert ("another tab" in second.text("problem"), path.read_bytes()) == (True, before)
    second.choose("Load it again")
    assert second.page.locator("#borders .confirmed").count() == 1


def test_names_are_shown_as_text(browser, serve, fresh):
    name = "<img src=x onerror=alert(1)>"
    for part in ("images/coffee.jpg", "masks/coffee.png"):
        (fresh / part).rename((fresh / part).with_stem(name))
    tab = Tab(browser, serve(fresh).address)
    tab.choose(name)
    assert (tab.text("name"), tab.page.locator("img").count()) == (name, 0)


def test_an_open_tab_goes_on_after_a_restart(browser, serve, server, fresh):
    tab = Tab(browser, server.address)
    tab.choose("coffee")
    server.kill()
    server.wait()
    tab.press("f")
    assert "does not answer" in tab.text("problem")
    again = serve(fresh)
    assert again.address == server.address
    tab.choose("Load it again")
    tab.press("f")
    assert bownership.load(fresh / "annotations/coffee.json").has_confirmed

    # With one more photo, the same place in the list is another image.
    again.kill()
    again.wait()
    for part in ("images/coffee.jpg", "masks/coffee.png"):
        shutil.copy(fresh / part, (fresh / part).with_stem("a"))
    serve(fresh)
    tab.press("n", "f")
    assert "images have changed" in tab.text("problem")
    assert [path.name for path in (fresh / "annotations").glob("*.json")] == ["coffee.json"]
    with tab.page.expect_navigation():
        tab.page.get_by_role("button", name="Load it again").click()
    tab.settle()
    assert tab.text("count") == "0 of 4 done"


def test_without_the_token_the_page_says_what_to_open(browser, server):
    assert "whole address" in Tab(browser, server.root).text("problem")


def test_the_browser_is_started_without_the_token_in_its_command(browser, server):
    with launcher(server.address) as address:
        assert server.token not in address
        page = browser.new_page()
        page.goto(address, wait_until="commit")
        page.wait_for_selector("#borders g", state="attached")


def test_a_label_that_fits_no_border_is_listed(browser, serve, fresh):
    typed(fresh / "annotations/coffee.json", (5, 1, [[100, 40], [110, 32]]))
    tab = Tab(browser, serve(fresh).address)
    tab.choose("coffee")
    assert "region 5 is in front of region 1" in tab.text("notes")
    tab.choose("camera")
    assert not tab.page.is_visible("#unused")
