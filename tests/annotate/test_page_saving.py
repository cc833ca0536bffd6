"""In a browser: labels go where they were meant to, and none is lost or changed unseen."""

import shutil

import bownership
from bownership.annotate.secret import launcher
from tests.helpers import typed


def is_change(request):
    return request.method == "PUT"


def saved_names(folder):
    return sorted(path.stem for path in folder.glob("annotations/*.json"))


def test_flip_undo_reload_accept_and_train(visit, fresh, cli):
    def saved():
        return bownership.load(fresh / "annotations/coffee.json")

    tab = visit(fresh)
    tab.choose("coffee")
    before = tab.sides()[0]
    tab.click(tab.on_border(0))
    assert (tab.sides()[0] != before, saved().borders[0].status) == (True, "corrected")
    tab.press("z")
    assert (tab.sides()[0], saved_names(fresh)) == (before, [])
    tab.press("y", "i")
    tab.page.reload()
    tab.settle()
    assert (tab.text("name"), tab.sides()[0] != before, saved().scene) == ("coffee", True, "indoor")
    tab.press("z")
    assert saved().scene is None
    tab.point(tab.on_border(0))
    tab.press("x")
    assert tab.text("claim").startswith("No occlusion")
    tab.accept()
    assert (tab.text("count"), tab.text("name") != "coffee") == ("1 of 3 done", True)
    assert {border.status for border in saved().borders} == {"accepted", "no-occlusion"}
    tab.press("p")
    assert tab.text("name") == "coffee"
    assert all(address.startswith(tab.server.root) for address in tab.requests)

    cli("train", fresh, "-o", "mine.npz", "--kind", "paper")
    assert "own proposals" in cli("evaluate", fresh).out


def test_an_open_tab_goes_on_by_name_after_a_restart_with_another_photo(visit, serve, fresh):
    server = serve(fresh)
    tab = visit(server, "coffee")
    server.kill()
    server.wait()
    tab.press("j", "f")
    assert "does not answer" in tab.text("warnings")
    for part in ("images/camera.jpg", "masks/camera.png"):
        shutil.copy(fresh / part, (fresh / part).with_stem("a"))
    assert serve(fresh).address == server.address
    tab.press("f")
    assert (tab.text("name"), saved_names(fresh)) == ("coffee", ["coffee"])
    tab.use("Load it again")
    assert (tab.text("warnings"), tab.text("count")[:6]) == ("", "0 of 4")


def test_a_double_accept_counts_once_and_can_be_undone_or_reopened(visit, fresh):
    tab = visit(fresh, "coffee")
    for twice in (lambda: tab.press("Enter", "Enter"), tab.button("Accept image").dblclick):
        tab.look()
        twice()
        tab.settle()
        assert (saved_names(fresh), tab.text("name") != "coffee") == (["coffee"], True)
        tab.press("z")
        assert (saved_names(fresh), tab.text("name")) == ([], "coffee")
    tab.press("y")
    assert tab.stages()["coffee"] == "done"
    tab.use("Reopen")
    assert (tab.stages()["coffee"], set(tab.looks()) <= {"sure", "unsure"}) == ("new", True)


def test_an_image_that_has_not_been_shown_is_not_accepted(visit, fresh):
    tab = visit(fresh, "coffee")
    tab.look()
    held = tab.hold(lambda request: "/photo" in request.url)
    tab.page.keyboard.press("n")
    tab.until(lambda: held)
    # Nor does the photo before show under its name.
    assert (tab.text("name") != "coffee", tab.page.is_visible("#photo")) == (True, False)
    tab.page.keyboard.press("Enter")
    tab.page.unroute_all(behavior="ignoreErrors")
    tab.settle()
    assert (saved_names(fresh), tab.page.is_visible("#photo")) == ([], True)


def test_keys_act_in_order_while_a_save_runs(visit, fresh):
    tab = visit(fresh, "coffee")
    tab.press("j")
    [first], held = tab.selected(), tab.hold(is_change)
    for key in "cjf":
        tab.page.keyboard.press(key)
    for number in range(2):
        tab.until(lambda number=number: len(held) > number)
        held[number].continue_()
    tab.settle()
    [second], looks = tab.selected(), tab.looks()
    assert (looks[first], looks[second]) == ("accepted", "corrected")


def test_a_stale_tab_overwrites_nothing_and_its_warning_stays(visit, fresh):
    first = visit(fresh, "coffee")
    second = visit(first.server, "coffee")
    first.press("j", "f")
    before = (fresh / "annotations/coffee.json").read_bytes()
    second.press("j", "j", "f", "n")
    second.press("n")
    assert second.text("name") != "coffee"
    assert "change to coffee was not saved. It was changed in another tab" in second.text(
        "warnings"
    )
    assert (fresh / "annotations/coffee.json").read_bytes() == before
    second.use("Load it again")
    assert (second.text("warnings"), second.looks().count("corrected")) == ("", 1)


def test_nothing_changes_unseen(visit, fresh):
    tab = visit(fresh, "coffee")
    border = tab.on_border(0)
    for choose in (lambda: tab.point(border), lambda: tab.press("j")):
        tab.point((300, 380))
        choose()
        tab.page.get_by_role("link", name="camera").hover()
        tab.press("f")
    for change in (lambda: tab.press("f"), lambda: tab.click(border), tab.accept):
        tab.press("j", "0", "h")
        change()
        assert "were hidden" in tab.text("hint")
    tab.press("j", "+", "+", *["Shift+ArrowRight"] * 25, "f")
    assert tab.is_in_view(tab.on_border(*tab.selected()))
    assert saved_names(fresh) == []


def test_no_occlusion_twice_gives_back_the_users_owner(visit, fresh):
    tab = visit(fresh, "coffee")
    tab.click(tab.on_border(0))
    before = tab.sides(), tab.looks()[0]
    tab.press("x", "x")
    assert (tab.sides(), tab.looks()[0]) == before


def test_a_hung_server_is_reported(visit, fresh):
    tab = visit(fresh, "coffee", clock=True)
    held = tab.hold(is_change)
    for key in "jf":
        tab.page.keyboard.press(key)
    tab.until(lambda: held)
    tab.until(lambda: tab.text("saved") == "Saving…")
    [border] = tab.selected()
    turned, look = tab.sides()[border], tab.looks()[border]
    tab.page.clock.fast_forward(9000)
    tab.settle()
    assert (look, tab.sides()[border] != turned) == ("saving", True)
    assert (tab.text("saved"), "may not have been saved" in tab.text("warnings")) == (
        "Not saved",
        True,
    )


def test_a_label_that_fits_no_border_is_listed(visit, fresh):
    typed(fresh / "annotations/coffee.json", (5, 1, [[100, 40], [110, 32]]))
    tab = visit(fresh, "coffee")
    assert "region 5 is in front of region 1" in tab.text("notes")
    tab.choose("camera")
    assert not tab.page.is_visible("#noted")


def test_without_the_token_the_page_says_what_to_open(visit, site, fresh):
    server = site(fresh)
    server.address = server.root
    assert "whole address" in visit(server).text("warnings")


def test_the_browser_is_started_without_the_token_in_its_command(browser, site, fresh):
    server = site(fresh)
    with launcher(server.address) as address, browser.new_page() as page:
        assert server.token not in address
        page.goto(address, wait_until="commit")
        page.wait_for_selector("#borders g", state="attached")
