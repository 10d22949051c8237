"""`python -m tests.sim.bench_drag [ADDRESS]` times a drag to its frame, in Chromium, in a hunt with two bots.

It is here since it needs Playwright. With an address it plays at that table, which may be of another release.
"""

import contextlib
import json
import random
import statistics
import sys
import time

import cv2
from playwright.sync_api import sync_playwright

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene
from tests.sim.person import table, visit
from tests.support.servers import program

STEPS = 100
WINDOW = (1280, 800)
# From the pointer's event to the animation frame after the board's canvas was drawn on.
STOPWATCH = """() => {
    const pen = document.querySelector("#view").getContext("2d"), draw = pen.drawImage.bind(pen);
    let drawn = () => {};
    pen.drawImage = (...picture) => (draw(...picture), drawn());
    addEventListener("pointermove", ({ timeStamp }) => {
        window.lap = new Promise((done) => {
            drawn = () => requestAnimationFrame(() => done(performance.now() - timeStamp));
        });
    }, true);
}"""


def bare_render_ms():
    """The processor time of one frame of a unit's camera."""
    cv2.setNumThreads(1)
    scene = Scene.from_pack(read_pack(DEFAULT_PACK))
    renderer, times_ms = Renderer(scene), []
    for pose in [*scene.viewpoints.values()] * 2:
        began_s = time.process_time()
        renderer.render(pose)
        times_ms.append(1000 * (time.process_time() - began_s))
    return statistics.median(times_ms)


def drag_times_ms(page):
    while not page.get_by_text("Find: ").count():
        page.keyboard.press("Enter")
        page.wait_for_timeout(500)
    page.evaluate(STOPWATCH)
    page.mouse.move(300, 400)
    page.mouse.down()
    for step in range(1, STEPS + 1):
        page.mouse.move(300 + 8 * (step % 50), 400)
        yield page.evaluate("lap")
        time.sleep(random.uniform(0, 0.03))


def main():
    laid = contextlib.nullcontext((None, sys.argv[1])) if sys.argv[1:] else table("--seed", 1)
    with sync_playwright() as playwright, laid as (_, address):
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])
        with visit(browser, address, WINDOW) as person:
            times_ms = list(drag_times_ms(person.page))
    median_ms, render_ms = statistics.median(times_ms), bare_render_ms()
    figures = {
        "median_ms": median_ms,
        "p95_ms": statistics.quantiles(times_ms, n=20)[-1],
        "render_ms": render_ms,
        "ratio": median_ms / render_ms,
    }
    print(json.dumps({name: round(figure, 1) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()
