"""One browser at the table: its requests go to a unit, and whatever has changed goes back.

A batch is any changed pictures and then the state, as JSON. The browser asks for the next when it has painted
that, so a slow one sees fewer frames and never older ones.
"""

import asyncio
import contextlib

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from device.core.events import Moved, Speak, Tapped
from device.hardware import Key
from device.screens.intents import OK, meaning_of
from device.screens.model import SearchScreen
from formats.game import COLOUR_HEX
from formats.languages import load_language
from phones.page import Page
from sim.guide import Tip, aiming_tip, next_tip
from sim.page import requests
from sim.page.pictures import Pictures
from sim.page.requests import REQUESTS, Request
from sim.page.screens import as_on_a_phone, for_walking
from sim.stance import Obstacle, Stance
from sim.table import Table
from sim.unit import VirtualUnit
from sim.window import Window
from web.server import LOOPBACK

POLL_S = 1 / 20  # For what the units and bots do. The player's own moves are drawn at once.


class Visit:
    """`followed` is the place of the unit that it holds or, if that is a bot's, watches."""

    def __init__(self, browser: web.WebSocketResponse, table: Table, followed: int, language: str) -> None:
        self.followed = followed
        self._words = load_language(language)
        self._browser = browser
        self._table = table
        self._holding: set[Key] = set()
        self._pictures = Pictures()
        self._wants_panels = False
        self._has_gone_nearer = False
        self._bumps, self._obstacle = 0, ""
        self._painted, self._asked = asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        self._speak()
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

    @property
    def _unit(self) -> VirtualUnit:
        return self._table.units[self.followed]

    # From the browser

    def _obey(self, request: Request) -> None:
        if isinstance(request, requests.Next):
            self._painted.set()
            return
        self._asked.set()
        unit = self._unit
        match request:
            case requests.Show(width_px, height_px, panels):
                self._pictures.window, self._wants_panels = Window((width_px, height_px)), panels
            case requests.Follow(place) if place < len(self._table.units):
                self._let_go()
                self.followed = place
                self._speak()
            case requests.Bots(skill):
                self._table.set_skill(skill)
            case _ if self.followed in self._table.bots:
                pass
            case requests.KeyChange(key, down=True):
                self._holding.add(key)
                unit.buttons.push(key)
            case requests.KeyChange(key):
                self._holding.discard(key)
                unit.buttons.release(key)
            case requests.Tap(name) if phone := as_on_a_phone(*unit.loop.showing, self._words):
                if name in phone.taps:
                    unit.loop.tell(Tapped(phone.taps[name]))
            case requests.Act(do):
                unit.loop.tell(Tapped(do))
            case requests.Walk() | requests.Turn() | requests.Aim() | requests.Home() if unit.stance:
                if obstacle := self._move(unit.stance, request):
                    self._bumps, self._obstacle = self._bumps + 1, self._words(obstacle.what)
                unit.loop.tell(Moved())

    def _move(self, stance: Stance, request: Request) -> Obstacle | None:
        match request:
            case requests.Walk(around_deg, rise_deg, away):
                self._has_gone_nearer |= away != 0
                return stance.walk(around_deg, rise_deg, away)
            case requests.Turn(right_deg, up_deg):
                return stance.turn(right_deg, up_deg)
            case requests.Aim(x, y):
                window, tip, place = self._pictures.window, self._tip(), self.followed
                viewpoint = self._table.guided_to(place) or self._table.off_centre(place)
                if tip and viewpoint and tip.is_in_ring(window, x, y):
                    return stance.face(viewpoint.look_at_mm)
                return stance.aim(window.ray(stance.pose, x, y))
            case _:
                stance.go_home()
                return None

    def _speak(self) -> None:
        """The unit's panel follows the page."""
        self._unit.loop.tell(Speak(self._words.code))

    def _let_go(self) -> None:
        while self._holding:
            self._unit.buttons.release(self._holding.pop())

    # To the browser

    async def _keep_sending(self) -> None:
        last_state = None
        while True:
            self._asked.clear()
            state = msgspec.json.encode(self._state()).decode()
            pictures = await asyncio.to_thread(self._changed_pictures)
            if pictures or state != last_state:
                self._painted.clear()
                for picture in pictures:
                    await self._browser.send_bytes(picture)
                await self._browser.send_str(last_state := state)
                await self._painted.wait()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._asked.wait(), POLL_S)

    def _changed_pictures(self) -> list[bytes]:
        panels = self._pictures.panels(self._table.units if self._wants_panels else ())
        return self._pictures.board(self._unit.camera) + panels

    def _state(self) -> dict[str, object]:
        table, hub, stance = self._table, self._table.hub, self._unit.stance
        return {
            "followed": self.followed,
            "units": [self._unit_state(place) for place in range(len(table.units))],
            **self._screen_state(),
            "bumps": self._bumps,
            "obstacle": self._obstacle,
            "skill": table.skill,
            "base_mm": stance and stance.scene.side_mm,
            "console_url": hub and f"http://{LOOPBACK}:{hub.console_port}/console",
            "operator_password": hub and hub.admin.settings.operator_password,
        }

    def _screen_state(self) -> dict[str, object]:
        """`selected` is the button that OK stands for, so that the keyboard can be used on it too."""
        screen, pack = self._unit.loop.showing
        if (phone := as_on_a_phone(screen, pack, self._words)) is None:
            return {"page": None, "heard": self._unit.sounder.added_to(Page("", ""))}
        tip, on_ok = self._tip(), meaning_of(OK, screen.intents())
        return {
            "page": self._unit.sounder.added_to(for_walking(phone.page, screen, tip, self._words)),
            "tip": tip,
            "selected": next((name for name, intent in phone.taps.items() if intent == on_ok), None),
            "enlarged": isinstance(screen, SearchScreen) and screen.enlarged,
        }

    def _tip(self) -> Tip | None:
        if (stance := self._unit.stance) is None:
            return None
        pose, window = stance.pose, self._pictures.window
        if (viewpoint := self._table.guided_to(self.followed)) is not None:
            return next_tip(pose, viewpoint, window, has_gone_nearer=self._has_gone_nearer)
        if (viewpoint := self._table.off_centre(self.followed)) is not None:
            return aiming_tip(pose, viewpoint, window)
        return None

    def _unit_state(self, place: int) -> dict[str, object]:
        unit = self._table.units[place]
        pose = unit.stance and unit.stance.pose
        return {
            "name": (unit.loop.view or unit.profile).name,
            "colour": COLOUR_HEX[unit.profile.colour],
            "bot": place in self._table.bots,
            "reading": unit.loop.reading if self._wants_panels else "",
            "brightness": unit.display.brightness,
            "keys": unit.buttons.keys_down,
            "eye_mm": pose and pose.eye_mm,
            "look_at_mm": pose and pose.look_at_mm,
        }
