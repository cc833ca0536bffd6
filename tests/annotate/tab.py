"""The page in a browser, used as a person would: with the mouse and the keys."""

from tests.helpers import wait_until

ON_SCREEN = """([x, y]) => {
    const world = document.querySelector('.world').getScreenCTM();
    const point = new DOMPoint(x, y).matrixTransform(world);
    return [point.x, point.y];
}"""
ON_BORDER = """([border, share]) => {
    const path = document.querySelectorAll('#borders .line')[border];
    const point = path.getPointAtLength(path.getTotalLength() * share);
    return [point.x, point.y];
}"""


class Tab:
    def __init__(self, browser, address, size=(1280, 800), clock=False):
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        self.errors, self.requests = [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda line: "Security" in line.text and self.errors.append(line))
        self.page.on("request", lambda request: self.requests.append(request.url))
        if clock:
            self.page.clock.install()
        self.page.goto(address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[data-busy=false]")

    def until(self, condition):
        wait_until(lambda: self.page.wait_for_timeout(10) or condition(), 30)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def look(self):
        """For as long as it takes before another Enter counts."""
        self.page.wait_for_timeout(550)

    def accept(self):
        self.look()
        self.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def use(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def choose(self, name):
        self.page.get_by_role("link", name=name).click()
        self.until(lambda: self.text("name") == name)
        self.settle()

    def on_border(self, border, share=0.5):
        return self.page.evaluate(ON_BORDER, [border, share])

    def on_screen(self, point):
        return self.page.evaluate(ON_SCREEN, list(point))

    def point(self, point):
        self.page.mouse.move(*self.on_screen(point), steps=2)

    def click(self, point, held=None, **options):
        if held:
            self.page.keyboard.down(held)
        self.page.mouse.click(*self.on_screen(point), **options)
        if held:
            self.page.keyboard.up(held)
        self.settle()

    def drag(self, first, *rest):
        self.point(first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*self.on_screen(point), steps=4)
        self.page.mouse.up()
        self.settle()

    def is_in_view(self, point):
        box, (x, y) = self.page.locator("#view").bounding_box(), self.on_screen(point)
        return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

    def each(self, selector, attribute):
        script = "(found, name) => found.map(each => each.getAttribute(name))"
        return self.page.eval_on_selector_all(selector, script, attribute)

    def sides(self):
        return self.each("#borders g", "data-side")

    def looks(self):
        return self.each("#borders g", "class")

    def selected(self):
        return list(map(int, self.each("#highlight g", "data-border")))

    def stages(self):
        links = self.page.locator("#images a")
        return dict(zip(links.all_inner_texts(), self.each("#images a", "class"), strict=True))

    def count(self, selector):
        return self.page.locator(selector).count()

    def text(self, name):
        return self.page.inner_text(f"#{name}")

    def hold(self, matches):
        """Requests that match wait in the list, until each is sent on with `continue_`."""
        held = []

        def route(each):
            held.append(each) if matches(each.request) else each.continue_()

        self.page.route("**/api/**", route)
        return held
