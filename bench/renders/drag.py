"""`python -m bench.renders.drag`: a drag in Chromium beside a render, and that beside one full-frame warp.

The drag is at the virtual table, in a hunt with two bots. This needs Playwright.
"""

import random
import shutil
import time
from collections.abc import Iterator

import cv2
import numpy as np
from playwright.sync_api import Page, sync_playwright

from bench.meters import Laps
from bench.serving import serving
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import UNIT_SIZE_PX, Renderer, Scene

STEPS = 100
SLANT = np.array([[1, 0.1, 0], [0, 1, 0], [1e-4, 0, 1]])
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


def drag_times_ms(page: Page) -> Iterator[float]:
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


if __name__ == "__main__":
    with sync_playwright() as playwright, serving("play", "--seed", "1", greeting="Play at ") as table:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        window = browser.new_page(viewport={"width": 1280, "height": 800})
        window.goto(table.after("Play at "))
        drag_ms = Laps(drag_times_ms(window))
    cv2.setNumThreads(1)
    scene = Scene.from_pack(read_pack(DEFAULT_PACK))
    renderer, render_ms, warp_ms = Renderer(scene), Laps(), Laps()
    for pose in [*scene.viewpoints.values()] * 7:
        frame = render_ms.time(renderer.render, pose)
        warp_ms.time(cv2.warpPerspective, frame, SLANT, UNIT_SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
    drag, render, warp = drag_ms.median, render_ms.median, warp_ms.median
    print(f"Drag    {drag:5.1f} ms  {drag / render:.1f} x a render (p95 {drag_ms.percentile(95):.1f} ms)")
    print(f"Render  {render:5.1f} ms  {render / warp:.1f} x a warp")
