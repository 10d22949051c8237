"""A child's drawings, and the photos that a phone takes of them on a table."""

import cv2
import numpy as np

SHEET = (1188, 840)


def draw(kind, seed=0):
    """On pure white paper. `kind` is pencil, felt, crayon or paint."""
    random = np.random.RandomState(seed)
    sheet = np.full((*SHEET[::-1], 3), 255, np.uint8)
    turn = np.linspace(0, 2 * np.pi, 40)
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    shapes = [
        (ring * (230, 130) + (600, 450), (70, 150, 220)),
        (ring * 85 + (330, 280), (240, 200, 50)),
        (np.array([(520, 320), (610, 150), (720, 330), (520, 320)]), (215, 60, 60)),
    ]
    for points, colour in shapes:
        points = (points + random.normal(0, 2, points.shape)).astype(np.int32)
        inside = cv2.fillPoly(np.zeros(SHEET[::-1], np.uint8), [points], 1) > 0
        if kind == "crayon":
            inside &= cv2.blur(random.rand(*inside.shape), (7, 2)) > 0.42
        if kind == "felt":
            inside &= np.add(*np.indices(inside.shape)) % 17 > 2
        if kind != "pencil":
            sheet[inside] = colour
        if kind != "paint":
            pen = (110, 110, 115) if kind == "pencil" else (40, 40, 60)
            cv2.polylines(sheet, [points], False, pen, 2 if kind == "pencil" else 4, cv2.LINE_AA)
    for x in (480, 560, 650, 730):  # Legs, and then a tail, pressed lightly.
        cv2.line(sheet, (x, 570), (x + 10, 720), (175, 175, 178), 2, cv2.LINE_AA)
    cv2.line(sheet, (830, 440), (1010, 260), (185, 185, 188), 1, cv2.LINE_AA)
    return sheet


def photograph(
    sheet, table=(140, 95, 55), lamp=(0.8, 0.77, 0.72), fills=0.8, shadow_px=25, seed=0, size=(1280, 960)
):
    """`fills` is the sheet's share of the frame's width. `shadow_px` is how soft the phone's shadow is."""
    random = np.random.RandomState(seed)
    width, height = size
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(SHEET)
    seen = (corners - corners.mean(axis=0)) * fills * width / SHEET[0]
    tilt = np.radians(12)
    seen = seen * (1, np.cos(tilt)) / (1 - seen[:, 1:] * np.sin(tilt) / (0.75 * width))
    seen += np.float32(size) / 2 + random.uniform(-0.006, 0.006, (4, 2)) * width
    warp = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    cover = cv2.warpPerspective(np.ones((*SHEET[::-1], 3), np.float32), warp, size)
    grain = cv2.resize(random.normal(1, 0.05, (height // 5, 8)).astype(np.float32), size)[..., None]
    under = 1 - 0.35 * np.roll(cv2.blur(cover, (7, 7)), 2, (0, 1))
    wood = np.float32(table) * (grain if np.ptp(table) > 30 else 1) * under
    scene = cv2.warpPerspective(sheet.astype(np.float32), warp, size) + wood * (1 - cover)
    shade = np.zeros((height, width), np.float32)
    cv2.circle(shade, (int(width * random.uniform(0.6, 0.9)), height), height // 2, 1, -1)
    shade = cv2.blur(cv2.blur(shade, (shadow_px, shadow_px)), (shadow_px, shadow_px))[..., None]
    falloff = np.linspace(1.05, 0.8, width, dtype=np.float32)[None, :, None]
    lit = scene * np.float32(lamp) * falloff * (1 - shade * np.float32((0.42, 0.4, 0.34)))
    return (
        (cv2.GaussianBlur(lit, (0, 0), 0.7) + random.normal(0, 2.5, lit.shape)).clip(0, 255).astype(np.uint8)
    )


def close_up(sheet, lamp=(0.72, 0.7, 0.66)):
    """From so near that no edge shows, with the light falling off to one side and in the corners."""
    y, x = np.indices(sheet.shape[:2]) / len(sheet) - 0.5
    lit = sheet * np.float32(lamp) * (1 + 0.2 * x - 0.3 * (x**2 + y**2))[..., None]
    noise = np.random.RandomState(0).normal(0, 2, lit.shape)
    return (cv2.GaussianBlur(lit, (0, 0), 1) + noise).clip(0, 255).astype(np.uint8)
