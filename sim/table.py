"""Laying the virtual table: a broker, the real hub, and real units with a bot or a person behind each."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from device.capture.usb import webcam
from device.core.context import Profile
from device.runtime.pack_cache import PackCache
from device.screens.model import FoundScreen, Lesson, SearchScreen
from formats.errors import GazeError
from formats.game import COLOUR_NAMES, MAX_PLAYERS, ROUND_MINUTES, Colour, Miss, Mode
from formats.hub_key import hub_key
from formats.languages import Language, offered
from formats.messages import InRoom, Lobby
from formats.pack import PackError, read_pack
from formats.phrase import Text, english, joined
from formats.settings import Credential, NetworkSettings
from hub.core.history import GameRecord
from hub.core.hosting import SeatRound, StartRound
from hub.core.orders import RenameUnit
from hub.runtime.service import HubService
from phones.host.switchboard import Switchboard
from phones.host.table import local_settings
from sim.bot import Bot, Company, Skill
from sim.broker import embedded_broker
from sim.cameras import MirroredCamera, RenderedCamera
from sim.pace import POLL_S
from sim.stance import Stance, opening, overview
from sim.unit import VirtualUnit
from studio.scene import Pose, Renderer, Scene
from system.connection import Connection, Trust
from system.mqtt import MakeLink, MqttLink
from web.background import in_background
from web.server import LOOPBACK

log = logging.getLogger(__name__)

BROKER_WAIT_S = 5.0
UNITS_WAIT_S = 120.0  # For a whole class to fetch the board.
FRAMES_PER_S = 15.0
WATCHED_BOT_FRAMES_PER_S = 8.0  # Rendering for them should not slow the person's own view.
UNWATCHED_FRAMES_PER_S = 40.0
CROWD_SLOWING = 4  # At most. Beyond a race's number of bots, they share its frames.


@dataclass
class Table:
    """People have the first units. A table with a webcam has no hub."""

    units: list[VirtualUnit] = field(default_factory=list)
    bots: dict[int, Bot] = field(default_factory=dict)  # By the place of their unit.
    hub: HubService | None = None
    _boards: dict[int, str] = field(default_factory=dict)  # By place, the pack in sight if it has changed.
    _games: dict[int, str | None] = field(default_factory=dict)  # By place, the room that a person plays in.
    _finders: set[int] = field(default_factory=set)  # The places of the people who have made a find.
    _names: dict[str, str] = field(default_factory=dict)  # By unit, its colour in a page's language.

    def name_units(self, language: Language, only: int | None = None) -> None:
        """Each, or `only` that place, by its colour, unless the operator has renamed it. This blocks."""
        if self.hub is None:
            return
        ours = {unit.profile.unit for place, unit in enumerate(self.units) if only in (None, place)}
        for unit in list(self.hub.admin.roster.units.values()):
            if unit.id not in ours:
                continue
            name = language(_name(unit.id))
            if name != unit.name == self._names.get(unit.id, english(_name(unit.id))):
                with suppress(GazeError):  # Another has that name.
                    self.hub.admin.order(RenameUnit(unit.id, name))
                    self._names[unit.id] = name

    @property
    def people(self) -> range:
        """Their places."""
        return range(len(self.units) - len(self.bots))

    @property
    def skill(self) -> Skill | None:
        return next((bot.skill for bot in self.bots.values()), None)

    @property
    def round(self) -> str | None:
        """Its room, if one has been seated."""
        room = self.hub.admin.ask(lambda hub: hub.ledger.hall.round) if self.hub else None
        return room.id if room else None

    def seat_round(self, minutes: float) -> None:
        """Once every unit has the board, so that none spends the round's time on fetching it."""
        assert self.hub is not None
        deadline_s = time.monotonic() + UNITS_WAIT_S
        for unit in self.units:
            while not (unit.loop.view and unit.loop.showing[1]):
                self.check()
                if time.monotonic() > deadline_s:
                    raise GazeError(f"{unit.profile.name}'s unit is not ready. It says: {unit.loop.reading}")
                time.sleep(POLL_S)
        self.hub.admin.order(SeatRound(minutes))

    def start_round(self) -> None:
        """If one has been seated."""
        if self.hub and (room := self.round):
            self.hub.admin.order(StartRound(room))

    def set_skill(self, skill: Skill) -> None:
        for bot in self.bots.values():
            bot.skill = skill

    def guided_to(self, place: int) -> Pose | None:
        """The viewpoint of a person's picture, while they have hints on and have yet to find one."""
        screen, stance = self.units[place].screen(), self.units[place].stance
        is_new = place in self.people and place not in self._finders
        if is_new and stance and isinstance(screen, SearchScreen) and screen.warmth:
            return stance.scene.viewpoints.get(screen.choice.target)
        return None

    def off_centre(self, place: int) -> Pose | None:
        """The viewpoint of a picture that the unit has in sight, but asks its player to aim at."""
        screen, stance = self.units[place].screen(), self.units[place].stance
        if not (stance and isinstance(screen, SearchScreen)):
            return None
        is_off = Miss.OFF_CENTRE in (screen.miss, screen.warmth and screen.warmth.miss)
        return stance.scene.viewpoints.get(screen.choice.target) if is_off else None

    def follow_people(self) -> None:
        """Note who has made a find, and take each back to their own side when a game begins or is left."""
        for place in self.people:
            unit = self.units[place]
            if isinstance(unit.screen(), FoundScreen):
                self._finders.add(place)
            if unit.stance and (view := unit.loop.view):
                stage = view.stage
                game = stage.room if isinstance(stage, InRoom) and not isinstance(stage, Lobby) else None
                if game != self._games.get(place):
                    self._games[place] = game
                    unit.stance.go_home()

    def settled(self) -> bool:
        """Whether the last move shows on every unit that it concerns. A round need not wait for that."""
        stages = [view.stage for unit in self.units if (view := unit.loop.view) and view.round is None]
        return len({stage.seats for stage in stages if isinstance(stage, InRoom)}) <= 1

    def change_boards(self) -> None:
        """Put before each player the board that their unit plays on, since the console can change it."""
        laid: dict[str, tuple[Scene, Renderer] | None] = {}
        for place, unit in enumerate(self.units):
            view = unit.loop.view
            if view is None or view.pack == self._boards.get(place, unit.profile.pack):
                continue
            self._boards[place] = view.pack
            if view.pack not in laid:
                laid[view.pack] = self._lay(view.pack)
            if (board := laid[view.pack]) and isinstance(unit.camera, RenderedCamera):
                unit.camera.change_board(*board)

    def _lay(self, pack_hash: str) -> tuple[Scene, Renderer] | None:
        assert self.hub is not None
        try:
            scene = Scene.from_pack(self.hub.data.packs.open(pack_hash, scene=True))
        except PackError as error:
            log.warning("%s", error)
            return None
        return scene, Renderer(scene)

    def last_game(self) -> GameRecord | None:
        return next((game for _, game in self.hub.jobs.history.latest_games(1)), None) if self.hub else None

    def check(self) -> None:
        """Raise whatever has stopped a unit."""
        for unit in self.units:
            if unit.failure is not None:
                raise unit.failure


@contextmanager
def game_table(
    board: Path,
    *,
    people: int,
    bots: int,
    random: Random,
    broker: tuple[str, int] | None = None,
    watched: bool = True,
    skill: Skill = Skill.SHARP,
    mode: Mode = Mode.RACE,
    minutes: float = ROUND_MINUTES,
) -> Iterator[Table]:
    """A round is seated, and left for its host to start."""
    pack = read_pack(board)
    scene = Scene.from_pack(pack)
    renderer = Renderer(scene)
    credentials = [_credential(place) for place in range(people + bots)]
    company = Company(len(credentials), [person.id for person in credentials[:people]], mode)
    slowing = min(max(1, bots / MAX_PLAYERS), CROWD_SLOWING)
    bots_rate = (WATCHED_BOT_FRAMES_PER_S if watched else UNWATCHED_FRAMES_PER_S) / slowing

    with ExitStack() as opened:
        data = _scratch_folder(opened)
        own_broker, network = None, NetworkSettings(hub_host=LOOPBACK, console_port=0)
        link: MakeLink = MqttLink
        if broker is not None:
            host, port = broker
            network = replace(network, broker_host=None if host == LOOPBACK else host, broker_port=port)
        elif company.size > MAX_PLAYERS:  # A class would swamp a broker in this process.
            link = Switchboard().link
        else:
            own_broker = opened.enter_context(in_background(embedded_broker()))
            network = replace(network, broker_port=own_broker.port)
        settings = local_settings(network, tuple(credentials))
        hub = HubService(
            settings,
            data / "hub",
            board=board,
            plain_broker=True,
            link=link,
            random=_own(random),
            clock=time.time,
        )
        network, trust = hub.admin.settings.network, Trust(hub_key(settings.password).fingerprint)
        if own_broker:
            own_broker.follow(settings.password, hub.admin.roster)
        opened.enter_context(hub).start()
        hub.wait_until_up(BROKER_WAIT_S)

        table = Table(hub=hub)
        for place, who in enumerate(credentials):
            is_person = place < people
            rate, start = (FRAMES_PER_S, opening) if is_person else (bots_rate, overview)
            stance = Stance(scene, start(scene, bearing_deg=-80 + 360 * place / company.size))
            camera = RenderedCamera(renderer, stance, rate, when_still=bots > MAX_PLAYERS and not is_person)
            connection = Connection(network, who.id, who.password, trust, plain_broker=True)
            pack_cache = PackCache(data / who.id, connection)
            profile = Profile(
                unit=who.id,
                pack=pack.hash,
                name=who.name,
                colour=who.colour,
                hints=is_person,
                lessons=tuple(lesson for lesson in Lesson if lesson is not Lesson.HANDS_OFF),
                power_switch=False,
                follows_page=True,
                languages=offered(),
                has_sound=is_person,
            )
            unit = opened.enter_context(
                VirtualUnit(profile, camera, pack_cache, connection, _own(random), link)
            )
            unit.wait_until_up(BROKER_WAIT_S)
            table.units.append(unit)
            if not is_person:
                table.bots[place] = Bot(unit.screen, unit.buttons, camera, company, _own(random), skill)
        if mode is Mode.ROUND:
            table.seat_round(minutes)
        yield table


@contextmanager
def webcam_table(board: Path, camera: int, random: Random) -> Iterator[Table]:
    """One unit on a webcam, for a printed board."""
    pack = read_pack(board, scene=False)
    with ExitStack() as opened:
        pack_cache = PackCache(_scratch_folder(opened))
        pack_cache.pack_store.add(board.read_bytes(), source=str(board))
        profile = Profile(
            unit=None,
            pack=pack.hash,
            alone_only=True,
            languages=offered(),
            has_sound=True,
        )
        unit = VirtualUnit(profile, MirroredCamera(webcam(camera)), pack_cache, None, random)
        yield Table([opened.enter_context(unit)])


def _scratch_folder(opened: ExitStack) -> Path:
    with GazeError.if_unable("make a temporary folder"):
        return Path(opened.enter_context(TemporaryDirectory(prefix="gaze-", ignore_cleanup_errors=True)))


def _credential(place: int) -> Credential:
    """The colours go round: the ninth unit is "red-2"."""
    lap, colour = place // len(Colour), list(Colour)[place % len(Colour)]
    unit = f"{colour}-{lap + 1}" if lap else colour.value
    return Credential(id=unit, name=english(_name(unit)), colour=colour, password=secrets.token_urlsafe())


def _name(unit: str) -> Text:
    colour, *lap = unit.split("-")
    return joined(" ", (COLOUR_NAMES[Colour(colour)], *lap))


def _own(random: Random) -> Random:
    """A stream for one thread, so that what the others draw does not change it."""
    return Random(random.getrandbits(64))
