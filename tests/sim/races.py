"""Two bots race at a person's pace on a virtual clock, with the real cores and the real matcher.

It is cheap because a photo is rendered only where a bot stands still, to shoot or to read a hint.
"""

from functools import cache
from random import Random
from types import SimpleNamespace

from device.core.events import Moved
from device.hardware import Frame, Pressed
from device.infer import Matcher, Tracker
from device.runtime.camera_feed import FRAMES_KEPT
from device.verdict import Hint
from hub.core.orders import GiveLevel
from hub.core.roster import Roster
from sim.bot import STEP_S, Bot, Company, Until
from sim.pace import PATIENCE_S
from sim.stance import Stance, overview
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX
from tests.hub.table import kit
from tests.phones.table import PACK, scene_and_renderer
from tests.sim.storm.machines import HubMachine, UnitMachine
from tests.sim.storm.network import Clock, Network
from tests.sim.storm.witness import Witness

LONGEST_RACE_S = 3600
LINGERING_S = 6  # A bot reads its hint after lingering, which takes all but a sharp one longer than this.


def race(seed, red, blue):
    """Its record. Each player is a skill and a level."""
    random, clock, witness = Random(seed), Clock(), Witness()
    parts = clock, Network(clock, random), random, [PACK]
    hub = HubMachine(*parts, Roster(kit(2)), witness)
    for unit, (skill, level) in {"red": red, "blue": blue}.items():
        hub.core.obey(GiveLevel(unit, level), hub.now_s)
        _HeldUnit(*parts, unit, witness, skill=skill)
    while not hub.store.games:
        assert clock.now_s < LONGEST_RACE_S, f"race {seed} does not end"
        clock.run(1)
    (game,) = hub.store.games.values()
    witness.check_record(game)
    return game


@cache
def _matcher():
    return Matcher(PACK)


class _HeldUnit(UnitMachine):
    def __init__(self, *parts, skill):
        scene, self._renderer = scene_and_renderer()
        self._stance = Stance(scene, overview(scene, 0))
        self._moved_s, self._seen = 0.0, {}
        super().__init__(*parts)
        buttons = SimpleNamespace(push=lambda key: self.hear(Pressed(key)), release=lambda _: None)
        camera = SimpleNamespace(stance=self._stance, steady_frames=FRAMES_KEPT + 1)
        self._script = Bot(lambda: self.core.screen, buttons, camera, Company(2), self.random, skill).play()
        self._go_on()

    def judge(self, shot):
        return _matcher().judge(self._photo(), shot.target, shot.strictness)

    def hint(self, target):
        if self.clock.now_s - self._moved_s < LINGERING_S:
            return Hint(0.0)
        if target not in self._seen:
            self._seen[target] = _matcher().hint(self._photo(), target, tracker=Tracker())
        return self._seen[target]

    def _photo(self):
        return Frame(self._renderer.render(self._stance.pose, UNIT_SIZE_PX, UNIT_HFOV_DEG), UNIT_HFOV_DEG)

    def _go_on(self):
        before, pause = self._stance.pose, next(self._script)
        if self._stance.pose is not before:
            if self.clock.now_s - self._moved_s > 2 * STEP_S:
                self.hear(Moved())
            self._moved_s, self._seen = self.clock.now_s, {}
        if isinstance(pause, Until):
            self._wait(pause.met, self.clock.now_s + PATIENCE_S)
        else:
            self.clock.after(pause, self._go_on)

    def _wait(self, met, deadline_s):
        if met() or self.clock.now_s > deadline_s:
            self.clock.after(0, self._go_on)
        else:
            self.clock.after(STEP_S, self._wait, met, deadline_s)
