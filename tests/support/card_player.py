"""A player with steady hands, who reads a rig's screen, presses its keys and knows where to stand."""

from device.hardware import Key
from device.screens import model
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Renderer, Scene
from tests.support.card import eventually

OK = Key.SHUTTER


class Table:
    """The default board, photographed from its viewpoints."""

    def __init__(self):
        self._scene = Scene.from_pack(read_pack(DEFAULT_PACK))
        self._renderer = Renderer(self._scene)

    def photo(self, target, *, right_place=True):
        viewpoints = self._scene.viewpoints
        pose = viewpoints[target if right_place else next(other for other in viewpoints if other != target)]
        return self._renderer.render(pose, UNIT_SIZE_PX, UNIT_HFOV_DEG), UNIT_HFOV_DEG


class Player:
    """Every move is repeated until the screen shows its result, as a slow unit may be deaf for a moment."""

    def __init__(self, rig, table):
        self.rig = rig
        self._table = table

    def sees(self, kind, such_that=lambda screen: True, meanwhile=lambda screen: None):
        def look():
            screen = self.rig.screen()
            if isinstance(screen, kind) and such_that(screen):
                return screen
            if isinstance(screen, model.StillPlayingScreen):
                self.rig.tap(OK)
            elif not getattr(screen, "busy", False):
                meanwhile(screen)
            return None

        return eventually(look, kind)

    def joins(self):
        def move(screen):
            if isinstance(screen, model.RoomsScreen | model.FarewellScreen):
                self.rig.tap(OK)

        self.sees(model.LobbyScreen, meanwhile=move)

    def is_ready(self):
        self.sees(model.LobbyScreen, lambda lobby: lobby.me.ready, self._pressing_ok_on(model.LobbyScreen))

    def starts(self):
        self.sees(model.OfferScreen, meanwhile=self._pressing_ok_on(model.LobbyScreen))

    def chooses(self):
        self.sees(model.WaitingScreen | model.SearchScreen, meanwhile=self._pressing_ok_on(model.OfferScreen))

    def misses(self):
        search = self.sees(model.SearchScreen)
        self.rig.show(*self._table.photo(search.choice.target, right_place=False))
        return self.sees(model.SearchScreen, lambda screen: screen.miss, self._shooting).miss

    def finds(self):
        """The points that the find was to give."""
        self.chooses()
        search = self.sees(model.SearchScreen)
        self.rig.show(*self._table.photo(search.choice.target))
        self.sees(model.OfferScreen | model.ResultScreen, meanwhile=self._shooting)
        return search.choice.points

    def opens(self, task, pin):
        """In the technician's menu."""
        self.sees(model.PinScreen, meanwhile=lambda screen: self.rig.hold(Key.KEY1))

        def type_pin(screen):
            if isinstance(screen, model.PinScreen):
                self._taps_once(OK if screen.digit == int(pin[screen.entered]) else Key.UP, screen)

        self.sees(model.MenuScreen, meanwhile=type_pin)
        menu = self.sees(
            model.MenuScreen,
            lambda menu: menu.tasks[menu.selected] is task,
            lambda screen: self._taps_once(Key.UP, screen),
        )
        self._taps_once(OK, menu)

    def _taps_once(self, key, screen):
        self.rig.tap(key)
        eventually(lambda: self.rig.screen() != screen, "the key to act")

    def _shooting(self, screen):
        if isinstance(screen, model.SearchScreen) and screen.shutter is model.Shutter.ARMED:
            self.rig.tap(OK)

    def _pressing_ok_on(self, kind):
        return lambda screen: isinstance(screen, kind) and self.rig.tap(OK)


def start_a_race(players, started_by):
    """They join in this order, and each has chosen a picture."""
    for move in (Player.joins, Player.is_ready):
        for player in players:
            move(player)
    started_by.starts()
    for player in players:
        player.chooses()
