"""One browser at the table: its requests go to a unit, and whatever has changed goes back.

A batch is any changed pictures, each a channel byte and an image file, and then the state as JSON. The
browser asks for the next when it has painted that, so a slow one sees fewer frames and never older ones.
"""

import asyncio
import contextlib
import io

import cv2
import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from PIL import Image

from device.hardware import Key
from formats.game import COLOUR_HEX
from sim.cameras import RenderedCamera
from sim.page import requests
from sim.page.requests import REQUESTS, Request
from sim.stance import Stance
from sim.table import Table
from web.server import LOOPBACK

TABLE_CHANNEL = 255
FRAME_S = 1 / 30


class Visit:
    def __init__(self, browser: web.WebSocketResponse, table: Table) -> None:
        self._browser = browser
        self._table = table
        self._followed = 0
        self._holding: set[Key] = set()
        self._sent: dict[int, object] = {}  # By channel, what the last picture was made from.
        self._wanted = asyncio.Event()

    async def run(self) -> None:
        sender = asyncio.create_task(self._keep_sending())
        try:
            async for message in self._browser:
                if message.type is WSMsgType.TEXT:
                    self._obey(REQUESTS.decode(message.data))
        except msgspec.DecodeError as error:
            await self._browser.close(code=WSCloseCode.UNSUPPORTED_DATA, message=ascii(error).encode()[:120])
        finally:
            self._let_go()
            sender.cancel()
            with contextlib.suppress(asyncio.CancelledError, ConnectionError):
                await sender

    def _obey(self, request: Request) -> None:
        unit = self._table.units[self._followed]
        match request:
            case requests.Next():
                self._wanted.set()
            case requests.Follow(place) if place < len(self._table.units):
                self._let_go()
                self._followed = place
            case _ if self._followed in self._table.bots:
                pass
            case requests.KeyChange(key, down=True):
                self._holding.add(key)
                unit.buttons.push(key)
            case requests.KeyChange(key):
                self._holding.discard(key)
                unit.buttons.release(key)
            case _ if isinstance(unit.camera, RenderedCamera):
                _move(unit.camera.stance, request)

    def _let_go(self) -> None:
        while self._holding:
            self._table.units[self._followed].buttons.release(self._holding.pop())

    async def _keep_sending(self) -> None:
        last_state = None
        while True:
            frame_time = asyncio.ensure_future(asyncio.sleep(FRAME_S))
            state = msgspec.json.encode(self._state()).decode()
            pictures = await asyncio.to_thread(self._changed_pictures)
            if pictures or state != last_state:
                self._wanted.clear()
                for picture in pictures:
                    await self._browser.send_bytes(picture)
                await self._browser.send_str(last_state := state)
                await self._wanted.wait()
            await frame_time

    def _changed_pictures(self) -> list[bytes]:
        pictures = []
        camera = self._table.units[self._followed].camera
        if self._is_new(TABLE_CHANNEL, camera.outlook):
            _, jpeg = cv2.imencode(".jpg", camera.large_view(), [cv2.IMWRITE_JPEG_QUALITY, 88])
            pictures.append(bytes([TABLE_CHANNEL]) + jpeg.tobytes())
        for place, unit in enumerate(self._table.units):
            if self._is_new(place, image := unit.display.image):
                pictures.append(bytes([place]) + _bitmap(image))
        return pictures

    def _is_new(self, channel: int, source: object) -> bool:
        last, self._sent[channel] = self._sent.get(channel), source
        return source is not last

    def _state(self) -> dict[str, object]:
        table, hub = self._table, self._table.hub
        camera = table.units[self._followed].camera
        return {
            "followed": self._followed,
            "units": [self._unit_state(place) for place in range(len(table.units))],
            "base_mm": camera.stance.scene.side_mm if isinstance(camera, RenderedCamera) else None,
            "console_url": hub and f"http://{LOOPBACK}:{hub.console_port}/console",
            "operator_password": hub and hub.admin.settings.operator_password,
        }

    def _unit_state(self, place: int) -> dict[str, object]:
        unit = self._table.units[place]
        pose = unit.camera.stance.pose if isinstance(unit.camera, RenderedCamera) else None
        return {
            "name": (unit.loop.view or unit.profile).name,
            "colour": COLOUR_HEX[unit.profile.colour],
            "bot": place in self._table.bots,
            "reading": unit.loop.reading,
            "brightness": unit.display.brightness,
            "keys": unit.buttons.keys_down,
            "eye_mm": pose and pose.eye_mm,
            "look_at_mm": pose and pose.look_at_mm,
        }


def _move(stance: Stance, request: Request) -> None:
    match request:
        case requests.Walk(around_deg, rise_deg, away):
            stance.walk(around_deg, rise_deg, away)
        case requests.Turn(right_deg, up_deg):
            stance.turn(right_deg, up_deg)
        case requests.Aim(x, y):
            stance.aim(x, y)


def _bitmap(image: Image.Image) -> bytes:
    """The panel's own pixels. On loopback, compressing them would cost more than it saves."""
    file = io.BytesIO()
    image.save(file, "BMP")
    return file.getvalue()
