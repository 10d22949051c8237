"""One hunt through the camera: the shutter, the reason for a miss, hints, and the enlarged picture.

A game, with a hub or without, and the technician's check of the board all hunt the same way.
"""

from device.core.context import LONG_AGO, Context
from device.core.events import AskHint, Event, Hinted, Judge, Judged, Prepare
from device.cues import Cue
from device.screens.intents import Do, Intent
from device.screens.model import WARMTH_STEPS, Coaching, Lesson, SearchScreen, Shutter, Trend, Warmth
from device.verdict import HOT, Hint, Step, Verdict
from formats.game import Strictness
from formats.messages import Choice

REARM_S = 1.0
MISS_SHOWN_S = 3.0
FOUND_SHOWN_S = 1.5
RESULT_DEAF_S = 1.5  # A game ends under a thumb on the shutter, which is no answer to its result.
HINT_EVERY_S = 0.25
# A hand that is trying to keep still moves the warmth by a few hundredths, which must not read as a trend.
TREND_CHANGE = 0.08
COLD_BELOW = 0.05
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
        self._missed_at_s = LONG_AGO
        self.enlarged = False
        self._prepared = False
        self._hint_due_s = LONG_AGO
        self._warmth = Warmth(0, Trend.COLD)
        self._trend_from = 0.0

    @property
    def judging(self) -> bool:
        return self._ticket is not None

    def screen(self, *, sending: bool = False) -> SearchScreen:
        """Without what only its owner knows: the cross's countdown and the scores."""
        miss = self._miss if self._context.now_s < self._missed_at_s + MISS_SHOWN_S else None
        return SearchScreen(
            self.choice,
            shutter=self._shutter(sending),
            miss=miss.miss if miss else None,
            step=self._way(miss) if miss and self._advice else None,
            warmth=self._warmth if self.hints else None,
            enlarged=self.enlarged,
            coaching=None if miss else self._coaching(),
            hunt=self.hunt,
        )

    def do(self, intent: Intent) -> None:
        self.enlarged = intent is Do.ENLARGE
        if intent is Do.SHOOT:
            self._ticket, self._miss = self._context.random.getrandbits(32), None
            self._context.ask(Judge(self._ticket, self.choice.target, self.strictness))
            self._context.play(Cue.SHUTTER)

    def hear(self, event: Event) -> Verdict | None:
        """The verdict on this viewfinder's shot, if the event brings it."""
        match event:
            case Judged(ticket, verdict) if ticket == self._ticket:
                self._ticket = None
                if verdict is not None and not verdict.accepted:
                    self._miss, self._missed_at_s = verdict, self._context.now_s
                    self._context.play(Cue.MISS)
                return verdict
            case Hinted(target, hint) if target == self.choice.target:
                level = round(hint.warmth * WARMTH_STEPS)
                self._warmth = Warmth(level, self._trend(hint), hint.step or hint.aim, hint.miss)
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

    def _coaching(self) -> Coaching | None:
        """It goes round and round, and gives way to any hint that has more to say than "Cold"."""
        if self._coached_from_s is None:
            return None
        if self.hints and (self._warmth.trend is not Trend.COLD or self._warmth.miss):
            return Coaching.SHOOT if self._warmth.trend is Trend.HOT and not self._warmth.miss else None
        turn = int((self._context.now_s - self._coached_from_s) / COACHING_S)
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

    def _trend(self, hint: Hint) -> Trend:
        change = hint.warmth - self._trend_from
        if COLD_BELOW <= hint.warmth < HOT and abs(change) < TREND_CHANGE:
            return self._warmth.trend if self._warmth.trend is not Trend.HOT else Trend.COLDER
        self._trend_from = hint.warmth
        if hint.warmth >= HOT:
            return Trend.HOT
        if hint.warmth < COLD_BELOW:
            return Trend.COLD
        return Trend.WARMER if change > 0 else Trend.COLDER
