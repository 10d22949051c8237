"""How a game stands, from the hub's view to a screen. Nothing is worked out here but the clock."""

import math

from msgspec.structs import replace

from device.screens.model import FarewellScreen, ResultScreen, ScoredT
from formats.game import Mode
from formats.messages import Farewell, InRoom, Result, Seat, View


def seat_of(unit: str, view: View) -> Seat:
    seats = view.stage.seats if isinstance(view.stage, InRoom) else ()
    return next((seat for seat in seats if seat.unit == unit), None) or Seat(unit, view.name, view.colour)


def clock_s(view: View, age_s: float) -> int | None:
    """The time that is left, or that a team has taken, with a view that is so old. A race has neither."""
    if (clock := view.clock) is None or view.rules.mode is Mode.RACE:
        return None
    since_s = age_s if clock.running else 0.0
    if clock.left_s is None:
        return int(clock.elapsed_s + since_s)
    return math.ceil(round(max(0.0, clock.left_s - since_s), 6))


def scored(screen: ScoredT, view: View, me: Seat, age_s: float) -> ScoredT:
    seats = view.stage.seats if isinstance(view.stage, InRoom) else ()
    return replace(screen, seats=seats, me=me, rules=view.rules, clock_s=clock_s(view, age_s))


def result_screen(result: Result, view: View, me: Seat, selected: int, busy: bool) -> ResultScreen:
    return ResultScreen(
        tuple(seat for seat in result.seats if seat.unit in result.winners),
        result.ending,
        result.sudden_death,
        result.can_go_on,
        selected % (1 + result.can_go_on),
        view.round,
        busy,
        result.game,
        result.room,
        seats=result.seats,
        me=me,
        rules=view.rules,
        clock_s=int(result.duration_s) if view.rules.mode is Mode.TOGETHER else None,
    )


def farewell_screen(told: Farewell, unit: str, busy: bool) -> FarewellScreen:
    me = next((seat for seat in told.seats if seat.unit == unit), None)
    taken_s = int(told.duration_s) if told.seats and told.rules.mode is Mode.TOGETHER else None
    return FarewellScreen(
        told.why, busy, told.room, seats=told.seats, me=me, rules=told.rules, clock_s=taken_s
    )
