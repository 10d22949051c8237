"""An example of every screen, and the awkward cases: for the gallery, and for the tests of legibility."""

from collections.abc import Iterator
from dataclasses import replace

from device.ble import Setback
from device.faults import Code
from device.hardware import Key
from device.infer import Step
from device.screens import kinds
from device.screens.kinds import Door, Finding, Screen, Shutter, Task, Trend, Warmth
from formats.game import POINTS, Colour, Difficulty, Miss
from formats.messages import MAX_UNIT_NAME_LENGTH, Choice, OpenRoom, Seat
from formats.pack import Pack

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
_SETTINGS_MISTAKE = (
    "gaze.toml, line 14: colour must be red, blue, yellow, green, orange, purple, pink or white."
)


def examples(pack: Pack) -> dict[str, dict[str, Screen]]:
    """By group and name."""
    by_difficulty = {target.difficulty: target.id for target in reversed(list(pack.targets.values()))}
    any_target = next(iter(pack.targets))
    choices = tuple(Choice(by_difficulty.get(kind, any_target), kind, POINTS[kind]) for kind in Difficulty)
    return {
        "before": dict(_before(any_target)),
        "game": dict(_game(choices)),
        "viewfinder": dict(_viewfinder(choices[1])),
        "interruptions": dict(_interruptions()),
        "faults": dict(_faults()),
        "technician": dict(_technician(choices[1])),
    }


def _before(target: str) -> Examples:
    yield "splash", kinds.SplashScreen()
    rooms = kinds.RoomsScreen("Red", Colour.RED, (Door.PLAY, Door.PRACTICE))
    yield "rooms", rooms
    entries = (Door.PLAY, OpenRoom("r", 64, _AWKWARD[:3]), Door.NEW_ROOM, Door.PRACTICE)
    yield "rooms-open", replace(rooms, entries=entries, company=_SEATS[1:], battery_percent=100)
    yield "rooms-awkward", kinds.RoomsScreen(WIDEST_NAME, Colour.PINK, entries, 2, (), 9, busy=True)
    for name, joined in (
        ("apart", 0),
        ("joining", kinds.JOINING_STEPS // 2),
        ("joined", kinds.JOINING_STEPS),
    ):
        yield f"teaching-{name}", kinds.TeachingScreen(kinds.Lesson.FRAGMENTS, target, joined)
    yield "teaching-goal", kinds.TeachingScreen(kinds.Lesson.GOAL)
    yield "teaching-keys", kinds.TeachingScreen(kinds.Lesson.KEYS)
    yield "teaching-hands-off", kinds.TeachingScreen(kinds.Lesson.HANDS_OFF)
    alone = Seat("red", "Red", Colour.RED)
    yield "lobby-alone", kinds.LobbyScreen(1, (alone,), alone)
    yield "lobby", kinds.LobbyScreen(1, _SEATS, _ME)
    yield "lobby-ready", kinds.LobbyScreen(1, _SEATS[:2], _ME, can_start=True, hints_allowed=False)
    yield "lobby-awkward", kinds.LobbyScreen(64, _AWKWARD, _AWKWARD[0])
    yield "pair-me", kinds.PairMeScreen()
    yield "pair-code", kinds.PairCodeScreen("408193")
    yield "pair-code-confirmed", kinds.PairCodeScreen("408193", confirmed=True)


def _game(choices: tuple[Choice, ...]) -> Examples:
    yield "offer", kinds.OfferScreen(choices, 1, seats=_SEATS, me=_ME)
    yield "offer-first", kinds.OfferScreen(choices, 0, auto_pick_in_s=60)
    yield "offer-of-two", kinds.OfferScreen(choices[1:], 1, busy=True)
    yield "offer-practice", kinds.OfferScreen(choices, 2, hints=True, can_exit=True)
    yield "waiting", kinds.WaitingScreen(choices[1], _SEATS, _ME, 42)
    yield "found", kinds.FoundScreen(choices[1], choices[1].points, _ME)
    yield "found-practice", kinds.FoundScreen(choices[2])
    yield "sudden-death", kinds.SuddenDeathScreen(choices[1])
    yield "watching", kinds.WatchingScreen(_AWKWARD[:3])
    ranked = tuple(sorted(_SEATS, key=lambda seat: -seat.score))
    yield "result", kinds.ResultScreen(ranked, _ME, ranked[0])
    yield "result-won", kinds.ResultScreen(ranked[2:], _ME, _ME, busy=True)
    yield "result-alone", kinds.ResultScreen((_ME,), _ME, _ME)
    yield "result-four-way-tie", kinds.ResultScreen(_AWKWARD, _AWKWARD[2], _AWKWARD[0], sudden_death=True)
    yield "result-unfinished", kinds.ResultScreen(ranked, _ME, None)


def _viewfinder(choice: Choice) -> Examples:
    search = kinds.SearchScreen(choice, seats=_SEATS, me=_ME)
    yield "search", search
    yield "search-cooldown", replace(search, abandon_in_s=30, seats=_SEATS[:2], battery_low=True)
    yield "search-enlarged", replace(search, enlarged=True)
    yield "search-judging", replace(search, shutter=Shutter.JUDGING)
    yield "search-sending", replace(search, shutter=Shutter.SENDING, seats=_AWKWARD, me=_AWKWARD[3])
    yield (
        "search-sudden-death",
        kinds.SearchScreen(choice, None, seats=_AWKWARD, me=_AWKWARD[0], sudden_death=True),
    )
    yield "search-practice", kinds.SearchScreen(choice, warmth=Warmth(0, Trend.COLD))
    yield "hint-warmer", replace(search, warmth=Warmth(5, Trend.WARMER, Step.LEFT))
    yield "hint-colder", replace(search, warmth=Warmth(3, Trend.COLDER, Step.UP))
    yield "hint-hot", replace(search, warmth=Warmth(kinds.WARMTH_STEPS, Trend.HOT))
    for miss in Miss:
        yield f"miss-{miss}", replace(search, miss=miss, shutter=Shutter.RESTING)
    for step in Step:
        yield (
            f"miss-step-{step}",
            replace(search, miss=Miss.ALMOST, step=step, warmth=Warmth(6, Trend.WARMER)),
        )


def _interruptions() -> Examples:
    yield "hub-looking", kinds.HubLostScreen(None)
    yield "hub-lost", kinds.HubLostScreen(None, in_game=True)
    yield "hub-lost-long", kinds.HubLostScreen(Code.NO_WIFI, in_game=True)
    yield "hub-other-version", kinds.HubLostScreen(Code.WRONG_PROTOCOL)
    yield "loading", kinds.LoadingScreen()
    yield "loading-from-hub", kinds.LoadingScreen(64)
    yield "still-playing", kinds.StillPlayingScreen(60)
    yield from ((f"notice-{notice}", kinds.NoticeScreen(notice)) for notice in kinds.Notice)
    yield from ((f"confirm-{question}", kinds.ConfirmScreen(question)) for question in kinds.Question)
    yield "identify", kinds.IdentifyScreen("Yellow", Colour.YELLOW)
    yield "identify-awkward", kinds.IdentifyScreen(WIDEST_NAME, Colour.PURPLE, lit=False)
    yield "goodbye", kinds.GoodbyeScreen()
    yield from ((f"pair-{setback}", kinds.PairMeScreen(setback)) for setback in Setback)


def _faults() -> Examples:
    yield "fault-settings", kinds.FaultScreen(Code.BAD_SETTINGS, _SETTINGS_MISTAKE)
    yield "fault-camera", kinds.FaultScreen(Code.NO_CAMERA, "libcamera lists none", can_switch_off=True)
    yield "fault-crash", kinds.FaultScreen(Code.CRASHED, "ZeroDivisionError", dismissible=True)
    yield "fault-long-detail", kinds.FaultScreen(Code.MATCHER_FAILED, "x" * 500, dismissible=True)
    yield from ((f"fault-{code}", kinds.FaultScreen(code)) for code in Code)


def _technician(choice: Choice) -> Examples:
    yield "pin", kinds.PinScreen(4, 2, 7)
    yield "pin-wrong", kinds.PinScreen(8, wrong=True)
    yield "pin-locked", kinds.PinScreen(4, locked_for_s=30)
    yield "menu", kinds.MenuScreen(tuple(Task))
    yield "menu-end", kinds.MenuScreen(tuple(Task), len(Task) - 1)
    yield "test-camera", kinds.CameraTestScreen(270, 412, 999, unsaved=True)
    yield from ((f"test-display-{pattern}", kinds.DisplayTestScreen(pattern)) for pattern in kinds.Pattern)
    yield "test-keys", kinds.KeyTestScreen(frozenset({Key.UP, Key.KEY2}))
    yield "test-keys-passed", kinds.KeyTestScreen(frozenset(Key))
    yield "test-speed", kinds.ReportScreen(Task.SPEED, (Finding("verdict", "180", True),))
    yield (
        "test-bluetooth",
        kinds.ReportScreen(Task.BLUETOOTH, (Finding("bluetooth", passed=True), Finding("testing"))),
    )
    good = Finding("wifi", "-52", True), Finding("broker", passed=True), Finding("hub", passed=True)
    yield "test-network", kinds.ReportScreen(Task.NETWORK, good)
    bad = (Finding(what, Code.NO_WIFI, False) for what in ("no_wifi", "no_broker", "no_hub", "unpaired"))
    yield "test-network-failed", kinds.ReportScreen(Task.NETWORK, tuple(bad))
    yield "check-board", kinds.SearchScreen(choice, warmth=Warmth(5, Trend.WARMER), checking=(12, 18))
    checked = Finding("found", "16", True), Finding("failed", "2", False), Finding("name", "cat, whale")
    yield "check-board-done", kinds.ReportScreen(Task.BOARD, (*checked, Finding("reported", passed=True)))
    yield "check-board-unsent", kinds.ReportScreen(Task.BOARD, (checked[0], Finding("reporting")))
    yield "check-board-cut-short", kinds.ReportScreen(Task.BOARD, (*checked, Finding("cut_short")))
    about = {"name": WIDEST_NAME, "id": "a" * 32, "version": "10.10.10", "protocol": "1", "pack": "0b5e55ed"}
    yield "about", kinds.ReportScreen(Task.ABOUT, tuple(Finding(*fact) for fact in about.items()))
