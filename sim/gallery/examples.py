"""An example of every screen, and the awkward cases: for the gallery, and for the tests of legibility."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from device.faults import Code
from device.gluing import Findings, Flaw, Mistake, Taken
from device.hardware import Key
from device.infer import Step
from device.screens import model
from device.screens.intents import Do
from device.screens.model import Fact, Finding, Screen, Shutter, Task, Trend, Warmth
from formats.game import POINTS, ROUND, TOGETHER, Colour, Difficulty, Ending, Level, Miss, Mode, Parting
from formats.messages import MAX_UNIT_NAME_LENGTH, BoardName, Choice, OpenRoom, OpenRound, Seat
from formats.pack import Label, Pack
from formats.pairing.wire import Setback

Examples = Iterator[tuple[str, Screen]]

WIDEST_NAME = "W" * MAX_UNIT_NAME_LENGTH
_ME = Seat("red", "Red", Colour.RED, ready=True, score=6, finds=2)
_SEATS = (
    _ME,
    Seat("blue", "Bleu pétrole", Colour.BLUE, ready=True, hints=True, score=11, finds=2, level=Level.JUNIOR),
    Seat("yellow", "Yellow", Colour.YELLOW, score=2, finds=1),
    Seat("green", "Green", Colour.GREEN, ready=True, score=8, finds=3, level=Level.EXPERT),
)
_AWKWARD = (
    Seat("a", WIDEST_NAME, Colour.ORANGE, ready=True, hints=True, score=28, finds=4, contender=True),
    Seat("b", "Grand-mère Åsa", Colour.PURPLE, online=False, hints=True, score=28, finds=3, contender=True),
    Seat("c", "Бабушка", Colour.PINK, score=28, finds=3, contender=True),
    Seat("d", "Γιαγιά", Colour.WHITE, ready=True, score=28, contender=True),
)
_CLASS = tuple(
    Seat(f"p{rank}", name, colour, score=132 - 4 * rank, finds=33 - rank, rank=rank, total=999 - 30 * rank)
    for rank, name, colour in zip(
        range(1, 33), [WIDEST_NAME, *(f"Otter {n}" for n in range(31))], list(Colour) * 4, strict=True
    )
)
_BOARDS = (BoardName("a", "The zoo of class 4b, spring 2/3"), BoardName("b", "Quick"))
_OPTIONS = model.PlayerOptions(Level.JUNIOR, _BOARDS, "a")
_LOBBY_OPTIONS = model.PlayerOptions(mode=Mode.RACE)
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
        "together": dict(_together(choices)),
        "round": dict(_round(choices)),
        "captions": dict(_captions(choices, list(pack.targets)[-1])),
        "viewfinder": dict(_viewfinder(choices[1])),
        "interruptions": dict(_interruptions()),
        "faults": dict(_faults()),
        "technician": dict(_technician(choices[1])),
        **({"check": dict(_check(choices))} if pack.geometry else {}),
    }


def _before(target: str) -> Examples:
    yield "splash", model.SplashScreen()
    rooms = model.RoomsScreen("Red", Colour.RED, (Do.PLAY, Do.ALONE, Do.LEVEL, Do.HELP))
    yield "rooms", rooms
    entries = (Do.PLAY, Do.ALONE, OpenRoom("r", 64, _AWKWARD[:3]), Do.NEW_ROOM)
    yield "rooms-open", replace(rooms, entries=entries, company=_SEATS[1:], battery_percent=100)
    yield "rooms-awkward", model.RoomsScreen(WIDEST_NAME, Colour.PINK, entries, 2, (), 9, busy=True)
    settings = (Do.PLAY, Do.ALONE, Do.LANGUAGE)
    yield "rooms-language", replace(rooms, entries=(*settings, Do.MUTE), selected=2)
    yield "rooms-muted", replace(rooms, entries=(*settings, Do.UNMUTE), selected=3)
    options = (Do.PLAY, Do.ALONE, Do.LEVEL, Do.BOARD, Do.HELP)
    yield "rooms-options", replace(rooms, entries=options, selected=3, options=_OPTIONS)
    for name, joined in (
        ("apart", 0),
        ("joining", model.JOINING_STEPS // 2),
        ("joined", model.JOINING_STEPS),
    ):
        yield f"teaching-{name}", model.TeachingScreen(model.Lesson.FRAGMENTS, target, joined)
        yield f"resting-{name}", replace(rooms, joined=joined)
    yield "teaching-goal", model.TeachingScreen(model.Lesson.GOAL)
    yield "teaching-keys", model.TeachingScreen(model.Lesson.KEYS)
    yield "teaching-hands-off", model.TeachingScreen(model.Lesson.HANDS_OFF)
    alone = Seat("red", "Red", Colour.RED)
    yield "lobby-alone", model.LobbyScreen(1, (alone,), alone, options=_LOBBY_OPTIONS)
    yield "lobby-fifth", model.LobbyScreen(2, (alone,), alone, options=_LOBBY_OPTIONS, overflow_of=1)
    yield "lobby", model.LobbyScreen(1, _SEATS, _ME, options=replace(_OPTIONS, mode=Mode.RACE))
    for mode, level in ((Mode.RACE, Level.STANDARD), (Mode.TOGETHER, Level.EXPERT)):
        yield (
            f"options-{mode}",
            model.OptionsScreen(model.PlayerOptions(level, mode=mode), (Do.MODE, Do.LEVEL, Do.HELP)),
        )
    yield "lobby-ready", model.LobbyScreen(1, _SEATS[:2], _ME, can_start=True, hints_allowed=False)
    yield "lobby-awkward", model.LobbyScreen(64, _AWKWARD, _AWKWARD[0])
    yield "pair-me", model.PairMeScreen()
    yield "pair-code", model.PairCodeScreen("408193")
    yield "pair-code-confirmed", model.PairCodeScreen("408193", confirmed=True)


def _game(choices: tuple[Choice, ...]) -> Examples:
    yield "offer", model.OfferScreen(choices, 1, hints=False, seats=_SEATS, me=_ME)
    yield "offer-first", model.OfferScreen(choices, 0, auto_pick_in_s=60)
    yield "offer-of-two", model.OfferScreen(choices[1:], 1, busy=True)
    yield "waiting", model.WaitingScreen(choices[1], 42, seats=_SEATS, me=_ME)
    yield "found", model.FoundScreen(choices[1], choices[1].points, seats=_SEATS, me=_ME)
    yield "found-unscored", model.FoundScreen(choices[2])
    yield "sudden-death", model.SuddenDeathScreen(choices[1])
    yield "watching", model.WatchingScreen(_AWKWARD[:3])
    ranked = tuple(sorted(_SEATS, key=lambda seat: -seat.score))
    yield "result", model.ResultScreen(ranked[:1], seats=ranked, me=_ME)
    yield "result-won", model.ResultScreen((_ME,), busy=True, seats=ranked[2:], me=_ME)
    yield "result-last-one", model.ResultScreen((_ME,), Ending.LAST_ONE, seats=(_ME,), me=_ME)
    tie = model.ResultScreen(_AWKWARD[:1], Ending.SUDDEN_DEATH, True, seats=_AWKWARD, me=_AWKWARD[2])
    yield "result-four-way-tie", tie
    for ending in (Ending.STOPPED, Ending.INTERRUPTED):
        yield f"result-{ending}", model.ResultScreen((), ending, seats=ranked, me=_ME)
    for why in Parting:
        yield (
            f"farewell-{why}",
            model.FarewellScreen(why, seats=() if why is Parting.LOST else ranked, me=_ME),
        )


def _together(choices: tuple[Choice, ...]) -> Examples:
    def team(screen: model.ScoredT, *finds: int, of: int = 4) -> model.ScoredT:
        seats = tuple(replace(seat, finds=count) for seat, count in zip(_SEATS, finds, strict=False))
        rules = replace(TOGETHER, finds_to_end=of)
        return replace(screen, seats=seats, me=seats[0], rules=rules, clock_s=47 * sum(finds) + 3)

    options = model.PlayerOptions(mode=Mode.TOGETHER)
    yield "together-lobby", model.LobbyScreen(1, _SEATS[:2], _ME, True, rules=TOGETHER, options=options)
    yield "together-goal", model.TeachingScreen(model.Lesson.GOAL, rules=TOGETHER)
    search = model.SearchScreen(choices[0], warmth=Warmth(0, Trend.COLD), can_switch_hints=True)
    for coaching in model.Coaching:
        yield f"coaching-{coaching}", team(replace(search, coaching=coaching), 0)
    yield "together-search", team(search, 1, 2)
    yield "together-search-whole-board", team(search, 6, 5, 2, 1, of=18)
    yield "together-found", team(model.FoundScreen(choices[1], 4), 1, 2)
    yield "together-offer", team(model.OfferScreen(choices, 2, hints=True), 1, 2)
    yield "offer-no-hub", team(model.OfferScreen(choices, 0, hints=True, can_exit=True), 0)
    done = model.ResultScreen(_SEATS[:2], Ending.ALL_FOUND)
    yield "together-result", team(replace(done, can_go_on=True), 3, 1)
    yield "together-result-whole-board", team(done, 6, 5, 4, 3, of=18)
    yield "together-stopped", team(model.ResultScreen((), Ending.STOPPED), 2)
    yield "together-farewell", team(model.FarewellScreen(Parting.IDLE), 2)


def _round(choices: tuple[Choice, ...]) -> Examples:
    def in_class(screen: model.ScoredT, place: int = 16, left_s: int | None = 3599) -> model.ScoredT:
        return replace(screen, seats=_CLASS, me=_CLASS[place], rules=ROUND, clock_s=left_s)

    entries = (Do.PLAY, Do.ALONE, Do.NEW_ROOM)
    yield "round-open", model.RoomsScreen("Red", Colour.RED, entries, round=OpenRound(12, 28, True))
    yield "round-seated", model.SeatedScreen(1, 28, _ME, 600)
    yield "round-seated-at-a-board", model.SeatedScreen(12, 32, _SEATS[1], 3600, _OPTIONS)
    yield "round-late", model.SeatedScreen(2, 29, _ME, 312, _OPTIONS, late=True)
    yield "round-goal", model.TeachingScreen(model.Lesson.GOAL, rules=ROUND)
    yield "round-offer", in_class(model.OfferScreen(choices, 1, hints=False))
    yield "round-search", in_class(model.SearchScreen(choices[1]), 1, 9)
    yield "round-found", in_class(model.FoundScreen(choices[1], 4))
    yield "round-paused", in_class(model.PausedScreen())
    bell = model.ResultScreen(_CLASS[:1], Ending.BELL, round=2)
    yield "round-result", in_class(bell, 31, None)
    yield "round-result-shared", in_class(replace(bell, winners=_CLASS[:2]), 1, None)
    yield "round-result-tie", in_class(replace(bell, winners=_CLASS[:2]), 16, None)
    yield "round-result-no-finds", in_class(replace(bell, winners=()), 2, None)
    yield "round-farewell", in_class(model.FarewellScreen(Parting.REMOVED), 16, None)


def _captions(choices: tuple[Choice, ...], captioned: str) -> Examples:
    choice = Choice(captioned, Difficulty.HARD, POINTS[Difficulty.HARD])
    yield "found-captioned", model.FoundScreen(choice, choice.points, seats=_SEATS, me=_ME)
    yield "offer-after-caption", model.OfferScreen(choices, 1, seats=_SEATS, me=_ME, to_read=captioned)
    yield "reading", model.ReadingScreen(captioned, _AWKWARD[0], 1, 4)
    yield "reading-on", model.ReadingScreen(captioned, page=1)
    yield "reading-no-caption", model.ReadingScreen(choices[0].target, _ME, 2, 4)
    found = (captioned, *(one.target for one in choices))
    seats = tuple(replace(seat, found=found[: seat.finds]) for seat in _SEATS)
    yield "result-with-finds", model.ResultScreen(seats[1:2], seats=seats, me=seats[0])
    yield "result-won-with-finds", model.ResultScreen(seats[:1], seats=seats[:2], me=seats[0])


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
    yield "hint-warmer", replace(search, warmth=Warmth(5, Trend.WARMER, Step.LEFT))
    yield "hint-colder", replace(search, warmth=Warmth(3, Trend.COLDER, Step.UP))
    for miss in sorted(set(Miss) - {Miss.NOT_FOUND, Miss.ALMOST, Miss.FLAT_COPY}):
        aim = Step.LEFT if miss is Miss.OFF_CENTRE else None
        yield f"hint-{miss}", replace(search, warmth=Warmth(6, Trend.WARMER, aim, miss))
    for aim in Step:
        yield f"aim-{aim}", replace(search, miss=Miss.OFF_CENTRE, step=aim)
    for step in (Step.LEFT, Step.RIGHT):
        yield f"hint-round-{step}", replace(search, warmth=Warmth(2, Trend.WARMER, step, far=True))
        yield f"miss-round-{step}", replace(search, miss=Miss.NOT_FOUND, step=step, far=True)
    yield "another-board", replace(search, miss=Miss.NOT_FOUND, astray=model.Astray("Zoo 2/3", True))
    yield "wrong-board", replace(search, miss=Miss.NOT_FOUND, astray=model.Astray("Quick board", False))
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
    yield "check-board-done", model.TouredScreen(Task.BOARD, (*checked, Finding(Fact.REPORTED, passed=True)))
    yield "check-board-unsent", model.TouredScreen(Task.BOARD, (checked[0], Finding(Fact.REPORTING)))
    yield "check-board-cut-short", model.TouredScreen(Task.BOARD, (*checked, Finding(Fact.CUT_SHORT)))
    yield "resetting", model.ReportScreen(Task.RESET, (Finding(Fact.RESETTING),))
    about = {
        Fact.NAME: WIDEST_NAME,
        Fact.ID: "a" * 32,
        Fact.VERSION: "10.10.10",
        Fact.PROTOCOL: "1",
        Fact.PACK: "0b5e55ed",
    }
    yield "about", model.ReportScreen(Task.ABOUT, tuple(Finding(*fact) for fact in about.items()))


def _check(choices: tuple[Choice, ...]) -> Examples:
    yield "walk-start", model.WalkScreen()
    walk = model.WalkScreen((10, 55, 100), 100, 45, Taken.USED)
    yield "walk-step", walk
    yield "walk-judging", replace(walk, judging=True, taken=None)
    yield "walk-step-back", replace(walk, walk_deg=-45)
    yield "walk-round", replace(walk, walk_deg=120)
    yield "walk-same-place", replace(walk, here_deg=55, walk_deg=-90, taken=Taken.SAME_PLACE)
    yield "walk-no-board", replace(walk, taken=Taken.NO_BOARD)
    yield (
        "walk-wrong-board",
        model.WalkScreen(taken=Taken.NO_BOARD, astray=model.Astray("Quick board", False)),
    )
    yield "walk-sound", model.FindingsScreen(Findings((), ()), sent=True)
    spoils = tuple(choice.target for choice in choices)
    faults = {
        "turned": Flaw("D", Mistake.TURNED, -120, -1, spoils=spoils),
        "turned-twice": Flaw("A", Mistake.TURNED, 180, 2, spoils=spoils),
        "twisted": Flaw("E", Mistake.TURNED, 20),
        "slid": Flaw("B", Mistake.SLID, slide_mm=(12, -5), spoils=spoils[:1]),
        "missing": Flaw("C", Mistake.MISSING, spoils=spoils),
    }
    for page, name in enumerate([*faults, "unseen"]):
        findings = Findings(tuple(faults.values()), ("F",))
        yield f"walk-{name}", model.FindingsScreen(findings, 100, page, sent=page > 0)
