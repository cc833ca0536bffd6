"""Times `annotate` in Chromium, from the press to the first frame that shows its answer.

Usage: python scripts/benchmark_page.py DATA

It needs the test extra, Chromium on the PATH and, for SAM's rows, the deep extra.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from benchmark_inputs import mosaic
from PIL import Image
from playwright.sync_api import sync_playwright
from timing import COMMAND

from bownership.backbones.runtime import has_deep_extra

# The next press is timed until the selector matches anew, and a frame with that has been drawn.
TIME_NEXT = """([event, selector]) => {
  window.timed = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const shown = () => document.querySelector(selector)?.outerHTML, before = shown();
    let changed = false;
    const watcher = new MutationObserver(() => {
      changed ||= shown() !== before;
      if (!changed || !shown()) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    watcher.observe(document.body, { attributes: true, childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""
ON_BORDER = """(share) => {
  const paths = document.querySelectorAll('#borders .line');
  const path = paths[Math.floor(share * paths.length)];
  const middle = path.getPointAtLength(path.getTotalLength() / 2);
  const { x, y } = middle.matrixTransform(path.getScreenCTM());
  return [x, y];
}"""
IDLE = "body[data-busy=false] > header"


@contextmanager
def opened(browser, photo, mask):
    """A page on a folder with two copies of the image, once the server has looked through it."""
    with tempfile.TemporaryDirectory() as folder:
        for part, image, ending in (("images", photo, "jpg"), ("masks", mask, "png")):
            Path(folder, part).mkdir()
            for name in "ab":
                image.save(Path(folder, part, f"{name}.{ending}"))
        command = [*COMMAND, "annotate", folder, "--no-browser"]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
            browser.new_page(viewport={"width": 1366, "height": 768}) as page,
        ):
            try:
                page.goto(server.stdout.readline().split()[-3])
                page.get_by_text("0 of 2 done", exact=True).wait_for()
                page.wait_for_selector("#layers li")
                yield page
            finally:
                server.terminate()


def timed(page, press, event="pointerup", selector=IDLE):
    page.wait_for_timeout(500)  # as a person looks at the answer
    page.evaluate(TIME_NEXT, [event, selector])
    press()
    return page.evaluate("window.timed")


def clicks(page, places, selector=IDLE):
    for x, y in places:
        page.mouse.move(x, y)
        yield timed(page, lambda: (page.mouse.down(), page.mouse.up()), selector=selector)


def keys(page, key, count):
    return [timed(page, lambda: page.keyboard.press(key), "keydown") for _ in range(count)]


def measure(page, rng):
    """Rows of a name and times."""
    borders = [page.evaluate(ON_BORDER, share) for share in rng.random(20)]
    yield "A click turns a border", list(clicks(page, borders, "#highlight"))
    yield "It is saved, and others have followed", list(clicks(page, borders))
    yield "Undo", keys(page, "z", 7)
    page.keyboard.press("7")
    yield "A dab of the brush", list(clicks(page, borders[:5]))
    if has_deep_extra():
        page.keyboard.press("8")
        first, *rest = clicks(page, rng.uniform((450, 200), (850, 550), (11, 2)), ".selection")
        yield "SAM's first click, which loads it", [first]
        yield "Each further click", rest
        page.keyboard.press("Escape")
    page.keyboard.press("1")
    yield "The next image", keys(page, "n", 3)


def inputs(data):
    photo = Image.open(min((data / "berkeley/test/images").iterdir()))
    mask = Image.open(data / "berkeley/test/masks" / f"{Path(photo.filename).stem}.png")
    yield photo, mask
    size = tuple(round(side * (12e6 / photo.width / photo.height) ** 0.5) for side in photo.size)
    yield photo.resize(size), mask.resize(size, Image.Resampling.NEAREST)
    tiles, ids = mosaic(380, 1)
    yield Image.fromarray(tiles), Image.fromarray(ids.astype(np.uint16))


if __name__ == "__main__":
    columns = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for photo, mask in inputs(Path(sys.argv[1])):
            with opened(browser, photo, mask) as page:
                count = page.locator("#borders g").count()
                heading = f"{photo.width * photo.height / 1e6:.1f} MP, {count:,} borders"
                columns[heading] = dict(measure(page, np.random.default_rng(0)))
    print("| Median, and the slowest |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in next(iter(columns.values())):
        times = (column[row] for column in columns.values())
        print(f"| {row} |", *(f"{np.median(t):,.0f} ms, {max(t):,.0f} |" for t in times))
