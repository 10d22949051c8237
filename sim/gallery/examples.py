"""An example of every screen, and the awkward cases: for the gallery, and for the tests of legibility."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from device.faults import Code
from device.hardware import Key
from device.infer import Step
from device.screens import model
from device.screens.intents import Do
from device.screens.model import Fact, Finding, Screen, Shutter, Task, Trend, Warmth
from formats.game import POINTS, Colour, Difficulty, Miss
from formats.messages import MAX_UNIT_NAME_LENGTH, Choice, OpenRoom, Seat
from formats.pack import Label, Pack
from formats.pairing.wire import Setback

Examples = Iterator[tuple[str, Screen]]

WIDEST_NAME = "W" * MAX_UNIT_NAME_LENGTH
_ME = Seat("red", "Red", Colour.RED, ready=True, score=6, finds=2)
_SEATS = (
    _ME,
    Seat("blue", "Bleu pétrole", Colour.BLUE, ready=True, hints=True, score=11, finds=2),
    Seat("yellow", "Yellow", Colour.YELLOW, score=2, finds=1),
    Seat("green", "Green", Colour.GREEN, ready=True, score=8, finds=3),
)
_AWKWARD = (
    Seat("a", WIDEST_NAME, Colour.ORANGE, ready=True, hints=True, score=28, finds=4, contender=True),
    Seat("b", "Grand-mère Åsa", Colour.PURPLE, online=False, hints=True, score=28, finds=3, contender=True),
    Seat("c", "Бабушка", Colour.PINK, score=28, finds=3, contender=True),
    Seat("d", "Γιαγιά", Colour.WHITE, ready=True, score=28, contender=True),
)
_LABEL = Label(
    caption="Painted from memory on the last day of term, "
    "with the only three colours that were left in the box.",
    credit="Class 4, 2026",
)
_SETTINGS_MISTAKE = (
    "gaze.toml, line 14: colour must be red, blue, yellow, green, orange, purple, pink or white."
)


def with_captions(pack: Pack) -> Pack:
    """Its last target has a caption, whether or not its author gave it one."""
    *_, last = pack.targets.values()
    captioned = replace(last, labels=last.labels or (_LABEL,))
    return dataclasses.replace(pack, targets={**pack.targets, last.id: captioned})


def examples(pack: Pack) -> dict[str, dict[str, Screen]]:
    """By group and name."""
    by_difficulty = {target.difficulty: target.id for target in reversed(list(pack.targets.values()))}
    any_target = next(iter(pack.targets))
    choices = tuple(Choice(by_difficulty.get(kind, any_target), kind, POINTS[kind]) for kind in Difficulty)
    return {
        "before": dict(_before(any_target)),
        "game": dict(_game(choices)),
        "captions": dict(_captions(choices, list(pack.targets)[-1])),
        "viewfinder": dict(_viewfinder(choices[1])),
        "interruptions": dict(_interruptions()),
        "faults": dict(_faults()),
        "technician": dict(_technician(choices[1])),
    }


def _before(target: str) -> Examples:
    yield "splash", model.SplashScreen()
    rooms = model.RoomsScreen("Red", Colour.RED, (Do.PLAY, Do.PRACTICE))
    yield "rooms", rooms
    entries = (Do.PLAY, OpenRoom("r", 64, _AWKWARD[:3]), Do.NEW_ROOM, Do.PRACTICE)
    yield "rooms-open", replace(rooms, entries=entries, company=_SEATS[1:], battery_percent=100)
    yield "rooms-awkward", model.RoomsScreen(WIDEST_NAME, Colour.PINK, entries, 2, (), 9, busy=True)
    settings = (Do.PLAY, Do.PRACTICE, Do.LANGUAGE)
    yield "rooms-language", replace(rooms, entries=(*settings, Do.MUTE), selected=2)
    yield "rooms-muted", replace(rooms, entries=(*settings, Do.UNMUTE), selected=3)
    for name, joined in (
        ("apart", 0),
        ("joining", model.JOINING_STEPS // 2),
        ("joined", model.JOINING_STEPS),
    ):
        yield f"teaching-{name}", model.TeachingScreen(model.Lesson.FRAGMENTS, target, joined)
    yield "teaching-goal", model.TeachingScreen(model.Lesson.GOAL)
    yield "teaching-keys", model.TeachingScreen(model.Lesson.KEYS)
    yield "teaching-hands-off", model.TeachingScreen(model.Lesson.HANDS_OFF)
    alone = Seat("red", "Red", Colour.RED)
    yield "lobby-alone", model.LobbyScreen(1, (alone,), alone)
    yield "lobby", model.LobbyScreen(1, _SEATS, _ME)
    yield "lobby-ready", model.LobbyScreen(1, _SEATS[:2], _ME, can_start=True, hints_allowed=False)
    yield "lobby-awkward", model.LobbyScreen(64, _AWKWARD, _AWKWARD[0])
    yield "pair-me", model.PairMeScreen()
    yield "pair-code", model.PairCodeScreen("408193")
    yield "pair-code-confirmed", model.PairCodeScreen("408193", confirmed=True)


def _game(choices: tuple[Choice, ...]) -> Examples:
    yield "offer", model.OfferScreen(choices, 1, seats=_SEATS, me=_ME)
    yield "offer-first", model.OfferScreen(choices, 0, auto_pick_in_s=60)
    yield "offer-of-two", model.OfferScreen(choices[1:], 1, busy=True)
    yield "offer-practice", model.OfferScreen(choices, 2, hints=True, can_exit=True)
    yield "waiting", model.WaitingScreen(choices[1], _SEATS, _ME, 42)
    yield "found", model.FoundScreen(choices[1], choices[1].points, _ME)
    yield "found-practice", model.FoundScreen(choices[2])
    yield "sudden-death", model.SuddenDeathScreen(choices[1])
    yield "watching", model.WatchingScreen(_AWKWARD[:3])
    ranked = tuple(sorted(_SEATS, key=lambda seat: -seat.score))
    yield "result", model.ResultScreen(ranked, _ME, ranked[0])
    yield "result-won", model.ResultScreen(ranked[2:], _ME, _ME, busy=True)
    yield "result-alone", model.ResultScreen((_ME,), _ME, _ME)
    yield "result-four-way-tie", model.ResultScreen(_AWKWARD, _AWKWARD[2], _AWKWARD[0], sudden_death=True)
    yield "result-unfinished", model.ResultScreen(ranked, _ME, None)


def _captions(choices: tuple[Choice, ...], captioned: str) -> Examples:
    choice = Choice(captioned, Difficulty.HARD, POINTS[Difficulty.HARD])
    yield "found-captioned", model.FoundScreen(choice, choice.points, _ME)
    yield "offer-after-caption", model.OfferScreen(choices, 1, seats=_SEATS, me=_ME, to_read=captioned)
    yield "reading", model.ReadingScreen(captioned, _AWKWARD[0], 1, 4)
    yield "reading-on", model.ReadingScreen(captioned, page=1)
    yield "reading-no-caption", model.ReadingScreen(choices[0].target, _ME, 2, 4)
    found = (captioned, *(one.target for one in choices))
    seats = tuple(replace(seat, found=found[: seat.finds]) for seat in _SEATS)
    yield "result-with-finds", model.ResultScreen(seats, seats[0], seats[1])
    yield "result-won-with-finds", model.ResultScreen(seats[:2], seats[0], seats[0])


def _viewfinder(choice: Choice) -> Examples:
    search = model.SearchScreen(choice, seats=_SEATS, me=_ME)
    yield "search", search
    yield "search-cooldown", replace(search, abandon_in_s=30, seats=_SEATS[:2], battery_low=True)
    yield "search-enlarged", replace(search, enlarged=True)
    yield "search-judging", replace(search, shutter=Shutter.JUDGING)
    yield "search-sending", replace(search, shutter=Shutter.SENDING, seats=_AWKWARD, me=_AWKWARD[3])
    yield (
        "search-sudden-death",
        model.SearchScreen(choice, None, seats=_AWKWARD, me=_AWKWARD[0], sudden_death=True),
    )
    yield "search-practice", model.SearchScreen(choice, warmth=Warmth(0, Trend.COLD))
    yield "hint-warmer", replace(search, warmth=Warmth(5, Trend.WARMER, Step.LEFT))
    yield "hint-colder", replace(search, warmth=Warmth(3, Trend.COLDER, Step.UP))
    for miss in sorted(set(Miss) - {Miss.NOT_FOUND, Miss.ALMOST, Miss.FLAT_COPY}):
        aim = Step.LEFT if miss is Miss.OFF_CENTRE else None
        yield f"hint-{miss}", replace(search, warmth=Warmth(6, Trend.WARMER, aim, miss))
    for aim in Step:
        yield f"aim-{aim}", replace(search, miss=Miss.OFF_CENTRE, step=aim)
    yield "hint-hot", replace(search, warmth=Warmth(model.WARMTH_STEPS, Trend.HOT))
    for miss in Miss:
        yield f"miss-{miss}", replace(search, miss=miss, shutter=Shutter.RESTING)
    for step in Step:
        yield (
            f"miss-step-{step}",
            replace(search, miss=Miss.ALMOST, step=step, warmth=Warmth(6, Trend.WARMER)),
        )


def _interruptions() -> Examples:
    yield "hub-looking", model.HubLostScreen(None)
    yield "hub-lost", model.HubLostScreen(None, in_game=True)
    yield "hub-lost-long", model.HubLostScreen(Code.NO_WIFI, in_game=True)
    yield "hub-other-version", model.HubLostScreen(Code.WRONG_PROTOCOL)
    yield "loading", model.LoadingScreen()
    yield "loading-from-hub", model.LoadingScreen(64)
    yield "still-playing", model.StillPlayingScreen(60)
    yield from ((f"notice-{notice}", model.NoticeScreen(notice)) for notice in model.Notice)
    yield from ((f"confirm-{question}", model.ConfirmScreen(question)) for question in model.Question)
    yield "identify", model.IdentifyScreen("Yellow", Colour.YELLOW)
    yield "identify-awkward", model.IdentifyScreen(WIDEST_NAME, Colour.PURPLE, lit=False)
    yield "goodbye", model.GoodbyeScreen()
    yield from ((f"pair-{setback}", model.PairMeScreen(setback)) for setback in Setback)


def _faults() -> Examples:
    yield "fault-settings", model.FaultScreen(Code.BAD_SETTINGS, _SETTINGS_MISTAKE)
    yield "fault-camera", model.FaultScreen(Code.NO_CAMERA, "libcamera lists none", can_switch_off=True)
    yield "fault-crash", model.FaultScreen(Code.CRASHED, "ZeroDivisionError", dismissible=True)
    yield "fault-long-detail", model.FaultScreen(Code.MATCHER_FAILED, "x" * 500, dismissible=True)
    yield from ((f"fault-{code}", model.FaultScreen(code)) for code in Code)


def _technician(choice: Choice) -> Examples:
    yield "pin", model.PinScreen(4, 2, 7)
    yield "pin-wrong", model.PinScreen(8, wrong=True)
    yield "pin-locked", model.PinScreen(4, locked_for_s=30)
    yield "menu", model.MenuScreen(tuple(Task))
    yield "menu-middle", model.MenuScreen(tuple(Task), len(Task) // 2)
    yield "menu-end", model.MenuScreen(tuple(Task), len(Task) - 1)
    yield "test-camera", model.CameraTestScreen(270, 412, 999, unsaved=True)
    yield from ((f"test-display-{pattern}", model.DisplayTestScreen(pattern)) for pattern in model.Pattern)
    yield "test-keys", model.KeyTestScreen(frozenset({Key.UP, Key.KEY2}))
    yield "test-keys-passed", model.KeyTestScreen(frozenset(Key))
    yield "test-sound", model.ReportScreen(Task.SOUND, (Finding(Fact.SOUND, "3/7"), Finding(Fact.SILENT)))
    yield "test-speed", model.ReportScreen(Task.SPEED, (Finding(Fact.VERDICT, "180", True),))
    yield (
        "test-bluetooth",
        model.ReportScreen(Task.BLUETOOTH, (Finding(Fact.BLUETOOTH, passed=True), Finding(Fact.TESTING))),
    )
    good = Finding(Fact.WIFI, "-52", True), Finding(Fact.BROKER, passed=True), Finding(Fact.HUB, passed=True)
    yield "test-network", model.ReportScreen(Task.NETWORK, good)
    bad = (
        Finding(what, Code.NO_WIFI, False)
        for what in (Fact.NO_WIFI, Fact.NO_BROKER, Fact.NO_HUB, Fact.UNPAIRED)
    )
    yield "test-network-failed", model.ReportScreen(Task.NETWORK, tuple(bad))
    yield "check-board", model.SearchScreen(choice, warmth=Warmth(5, Trend.WARMER), checking=(12, 18))
    checked = (
        Finding(Fact.FOUND, "16", True),
        Finding(Fact.FAILED, "2", False),
        Finding(Fact.NAME, "cat, whale"),
    )
    yield "check-board-done", model.ReportScreen(Task.BOARD, (*checked, Finding(Fact.REPORTED, passed=True)))
    yield "check-board-unsent", model.ReportScreen(Task.BOARD, (checked[0], Finding(Fact.REPORTING)))
    yield "check-board-cut-short", model.ReportScreen(Task.BOARD, (*checked, Finding(Fact.CUT_SHORT)))
    yield "resetting", model.ReportScreen(Task.RESET, (Finding(Fact.RESETTING),))
    about = {
        Fact.NAME: WIDEST_NAME,
        Fact.ID: "a" * 32,
        Fact.VERSION: "10.10.10",
        Fact.PROTOCOL: "1",
        Fact.PACK: "0b5e55ed",
    }
    yield "about", model.ReportScreen(Task.ABOUT, tuple(Finding(*fact) for fact in about.items()))
