"""One hunt through the camera: the shutter, the reason for a miss, hints, and the enlarged picture.

A game, with a hub or without, and the technician's check of the board all hunt the same way.
"""

from device.core.context import LONG_AGO, Context
from device.core.events import AskHint, Event, Hinted, Judge, Judged, Locate, Located, OtherBoardSeen, Prepare
from device.core.whereabouts import BLIND_DEG, NEAR_WARMTH, far_hint, is_round_the_table, step_for
from device.cues import Cue
from device.gluing import Way
from device.screens.intents import Do, Intent
from device.screens.model import WARMTH_STEPS, Astray, Coaching, Lesson, SearchScreen, Shutter, Trend, Warmth
from device.verdict import HOT, Hint, Step, Verdict
from formats.game import Miss, Strictness
from formats.messages import Choice

REARM_S = 1.0
MISS_SHOWN_S = 3.0
FOUND_SHOWN_S = 1.5
RESULT_DEAF_S = 1.5  # A game ends under a thumb on the shutter, which is no answer to its result.
HINT_EVERY_S = 0.25
# A hand that is trying to keep still moves the warmth by a few hundredths, which must not read as a trend.
TREND_CHANGE = 0.08
TREND_DEG = 5.0  # The same, where the whole board gives the angle.
COLD_BELOW = 0.05
HINT_KEPT_S = 2.0  # How long a hint stands while the whole board is looked for.
LOOK_AGAIN_S = 1.0  # Failing to find it costs ten times as much as finding it.
ASTRAY_SHOWN_S = 6.0
COACHING_S = 4.0
_COACHING = (Coaching.LOOK, Coaching.JOIN, Coaching.HANDS_OFF, *[None] * 6, Coaching.STUCK)


class Viewfinder:
    def __init__(
        self,
        context: Context,
        choice: Choice,
        strictness: Strictness,
        *,
        hints: bool,
        hunt: str = "",
        advice: bool = True,
        coaches: bool = False,
    ) -> None:
        self._context = context
        self.hunt = hunt
        self.choice = choice
        self.strictness = strictness
        self.hints = hints
        self._advice = advice
        self._coached_from_s = context.now_s if coaches and advice else None
        self._ticket: int | None = None  # Of the shot that is being judged.
        self._miss: Verdict | None = None
        self._missed_at_s = self._miss_until_s = LONG_AGO
        self._missed_ticket: int | None = None
        self._missed_by: Way | None = None
        self._astray: Astray | None = None
        self.enlarged = False
        self._prepared = False
        self._hint_due_s = LONG_AGO
        self._warmth = Warmth(0, Trend.COLD)
        self._trend_from = 0.0
        self._is_near = False  # Whether the matcher's own hint is the better one.
        self._is_far = False  # From there, what it takes for the picture is a piece of something else.
        self._hint_kept_until_s = self._locate_due_s = LONG_AGO

    @property
    def judging(self) -> bool:
        return self._ticket is not None

    def screen(self, *, sending: bool = False) -> SearchScreen:
        """Without what only its owner knows: the cross's countdown and the scores."""
        miss = self._miss if self._context.now_s < self._miss_until_s else None
        way = self._missed_by if miss and self.hints and self._advice else None
        return SearchScreen(
            self.choice,
            shutter=self._shutter(sending),
            miss=miss.miss if miss else None,
            step=step_for(way) if way else self._way(miss) if miss and self._advice else None,
            far=way is not None and is_round_the_table(way),
            astray=self._astray if miss else None,
            warmth=self._warmth if self.hints else None,
            enlarged=self.enlarged,
            coaching=None if miss else self._coaching(),
            hunt=self.hunt,
        )

    def do(self, intent: Intent) -> None:
        self.enlarged = intent is Do.ENLARGE
        if intent is Do.SHOOT:
            self._ticket, self._miss = self._context.random.getrandbits(32), None
            self._missed_ticket = self._missed_by = self._astray = None
            self._context.ask(Judge(self._ticket, self.choice.target, self.strictness))
            self._context.play(Cue.SHUTTER)

    def hear(self, event: Event) -> Verdict | None:
        """The verdict on this viewfinder's shot, if the event brings it."""
        context = self._context
        match event:
            case Judged(ticket, verdict) if ticket == self._ticket:
                self._ticket = None
                if verdict is not None and verdict.accepted:
                    context.boards.see(context.boards.own, context.now_s)
                elif verdict is not None:
                    self._take_miss(ticket, verdict)
                return verdict
            case Hinted(target, hint) if target == self.choice.target:
                self._take_hint(hint)
            case Located(target, None, way, distance) if target == self.choice.target:
                self._locate_due_s = context.now_s + (0 if way else LOOK_AGAIN_S)
                if way and not self._is_near:
                    self._take_way(way, distance)
            case Located(_, ticket, Way() as way) if ticket == self._missed_ticket:
                context.boards.see(context.boards.own, context.now_s)
                if self.hints and self._miss and self._miss.miss is Miss.NOT_FOUND:
                    self._missed_by, self._miss_until_s = way, context.now_s + MISS_SHOWN_S
            case OtherBoardSeen(ticket, pack, name) if ticket == self._missed_ticket:
                self._astray = context.boards.astray_at(pack, name)
                self._miss_until_s = context.now_s + ASTRAY_SHOWN_S
        return None

    def look(self) -> None:
        """Keep the judge supplied. Call it while the hunt is on and its pack is open."""
        context = self._context
        if not self._prepared:
            self._prepared = True
            context.ask(Prepare(self.choice.target))
        if self.hints and context.now_s >= self._hint_due_s and not (self.enlarged or self.judging):
            self._hint_due_s = context.now_s + HINT_EVERY_S
            context.ask(AskHint(self.choice.target))

    def _take_miss(self, ticket: int, verdict: Verdict) -> None:
        """It is shown at once. Where it was taken, if the matcher has no idea, is worked out afterwards."""
        context = self._context
        self._miss, self._missed_ticket = verdict, ticket
        self._missed_at_s, self._miss_until_s = context.now_s, context.now_s + MISS_SHOWN_S
        context.play(Cue.MISS)
        is_wanted = self.hints or verdict.angle_deg is None  # With an angle, it is of the right board.
        if is_wanted and context.boards.designed and verdict.miss in (Miss.NOT_FOUND, Miss.FLAT_COPY):
            context.ask(Locate(self.choice.target, ticket, context.boards.others(context.now_s)))

    def _take_hint(self, hint: Hint) -> None:
        context = self._context
        is_kept = context.now_s < self._hint_kept_until_s
        is_sure = (hint.warmth >= NEAR_WARMTH or hint.miss is not None) and not (is_kept and self._is_far)
        self._is_near = is_sure or not context.boards.designed
        if self._is_near or not is_kept:
            self._is_far = False
            self._feel(hint, TREND_CHANGE)
        if self._is_near:
            self._hint_kept_until_s = context.now_s + HINT_KEPT_S
        elif context.now_s >= self._locate_due_s:
            self._locate_due_s = context.now_s + HINT_KEPT_S
            context.ask(Locate(self.choice.target))

    def _take_way(self, way: Way, distance: float) -> None:
        hint, nearer = far_hint(way, distance), far_hint(Way(0, 0, way.off_deg - TREND_DEG), 1)
        self._feel(hint, nearer.warmth - hint.warmth or TREND_CHANGE, far=is_round_the_table(way))
        self._hint_kept_until_s = self._context.now_s + HINT_KEPT_S
        self._is_far = way.off_deg > BLIND_DEG

    def _feel(self, hint: Hint, least_change: float, *, far: bool = False) -> None:
        level, trend = round(hint.warmth * WARMTH_STEPS), self._trend(hint, least_change)
        self._warmth = Warmth(level, trend, hint.step or hint.aim, hint.miss, far)

    def _coaching(self) -> Coaching | None:
        """It goes round and round, and gives way to any hint that has more to say than "Cold".

        A hint from the far side is there from the start, so that waits until the first lines have been read.
        """
        if self._coached_from_s is None:
            return None
        turn = int((self._context.now_s - self._coached_from_s) / COACHING_S)
        waits = self._warmth.far and turn < _COACHING.index(None)
        if self.hints and not waits and (self._warmth.trend is not Trend.COLD or self._warmth.miss):
            return Coaching.SHOOT if self._warmth.trend is Trend.HOT and not self._warmth.miss else None
        coaching = _COACHING[turn % len(_COACHING)]
        has_no_board = Lesson.HANDS_OFF not in self._context.profile.lessons
        return None if coaching is Coaching.HANDS_OFF and has_no_board else coaching

    def _way(self, miss: Verdict) -> Step | None:
        """Without hints the picture's gaps show the way, so it is told only where there are none."""
        return miss.aim or (miss.step if self.hints or miss.looks_whole else None)

    def _shutter(self, sending: bool) -> Shutter:
        if self.judging:
            return Shutter.JUDGING
        if sending:
            return Shutter.SENDING
        resting = self._context.seconds_until(self._missed_at_s + REARM_S)
        return Shutter.RESTING if resting else Shutter.ARMED

    def _trend(self, hint: Hint, least_change: float) -> Trend:
        change = hint.warmth - self._trend_from
        if COLD_BELOW <= hint.warmth < HOT and abs(change) < least_change:
            return self._warmth.trend if self._warmth.trend is not Trend.HOT else Trend.COLDER
        self._trend_from = hint.warmth
        if hint.warmth >= HOT:
            return Trend.HOT
        if hint.warmth < COLD_BELOW:
            return Trend.COLD
        return Trend.WARMER if change > 0 else Trend.COLDER
