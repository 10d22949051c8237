"""The renderer's time beside that of one full-frame warp: `python -m tests.studio.scene.speed`."""

import statistics
import time

import cv2
import numpy as np

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import UNIT_SIZE_PX, Renderer, Scene

SLANT = np.array([[1, 0.1, 0], [0, 1, 0], [1e-4, 0, 1]])


def main():
    cv2.setNumThreads(1)
    scene = Scene.from_pack(read_pack(DEFAULT_PACK))
    renderer = Renderer(scene)
    renders_s, warps_s = [], []
    for pose in [*scene.viewpoints.values()] * 7:
        start = time.thread_time()
        frame = renderer.render(pose)
        middle = time.thread_time()
        cv2.warpPerspective(frame, SLANT, UNIT_SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
        renders_s.append(middle - start)
        warps_s.append(time.thread_time() - middle)
    render_ms, warp_ms = (1000 * statistics.median(times) for times in (renders_s, warps_s))
    print(f"render {render_ms:.1f} ms, warp {warp_ms:.1f} ms, ratio {render_ms / warp_ms:.1f}")


if __name__ == "__main__":
    main()
