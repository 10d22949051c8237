"""Whole games between real processes, through Mosquitto as it ships, while SIGKILL strikes any of them."""

import statistics
import time
from itertools import groupby, pairwise
from random import Random

import pytest

from formats.game import POINTS
from formats.messages import Hunt, InRoom, Lobby, Offer, Result, Waiting
from formats.pack import DEFAULT_PACK, read_pack
from tests.sim.processes.table import ProcessTable, UnitPart
from tests.support.servers import wait_for

NOT_PLAYING = ("SplashScreen", "HubLostScreen", "LoadingScreen", "FaultScreen")


@pytest.mark.parametrize(
    "kills",
    [
        6,
        pytest.param(0, marks=pytest.mark.soak),
        pytest.param(200, marks=[pytest.mark.soak, pytest.mark.timeout(3600)]),
    ],
)
def test_games_go_on_where_they_were(tmp_path, kills):
    random, resumed_s = Random(kills), {}
    with ProcessTable(tmp_path, 3 if kills > 6 else 2, random) as table:
        table.start()
        for unit in table.units:
            wait_for(
                lambda unit=unit: any(isinstance(view.stage, Hunt) for view in unit.views), 120, "a hunt"
            )
        for kill in range(kills):
            time.sleep(random.uniform(0, 1.5))
            part = [table.hub, table.broker, random.choice(table.units)][kill % 3]
            resumed_s.setdefault(type(part).__name__, []).append(kill_and_restart(part, table, random))
        seen = len(table.units[0].views) - 1
        wait_for(
            lambda: any(isinstance(v.stage, Result) for v in table.units[0].views[seen:]), 200, "the end"
        )

    games = table.games()
    for name, times_s in resumed_s.items():
        median_s = statistics.median(times_s)
        print(f"{name}: {len(times_s)} kills, median {median_s:.2f} s, worst {max(times_s):.2f} s")
    print(f"{len(games)} games")
    assert games
    assert all(game.winner and len(game.standings) == len(table.units) for game in games)
    for unit in table.units:
        check_nothing_went_back(unit)
        check_no_countdown_was_cut_short(unit)
        check_points(unit, {game.id: game for game in games})


def kill_and_restart(part, table, random):
    """Seconds from its running again until every unit that it cut off shows a fresh view."""
    part.kill()
    time.sleep(random.uniform(0.1, 0.6))
    units = [part] if isinstance(part, UnitPart) else table.units
    sessions = {unit: unit.views[-1].session for unit in units}
    seen = {unit: len(unit.sightings) for unit in units}
    running_s = part.start()

    def fresh(unit):
        since = (one for one in unit.sightings[seen[unit] :] if one.screen not in NOT_PLAYING)
        return next((one for one in since if one.view and one.view.session != sessions[unit]), None)

    return max(wait_for(lambda unit=unit: fresh(unit), 60, "play").at_s for unit in units) - running_s


def check_nothing_went_back(unit):
    for before, after in pairwise(sighting for sighting in unit.sightings if sighting.view):
        was, now = before.view.stage, after.view.stage
        if isinstance(was, Offer | Waiting | Hunt):
            assert isinstance(now, InRoom), (was, now)
            assert not isinstance(now, Lobby), (was, now)
            scores = {seat.unit: seat.score for seat in now.seats}
            assert now.room == was.room
            assert all(scores[seat.unit] >= seat.score for seat in was.seats), (was, now)


def check_no_countdown_was_cut_short(unit):
    """A hunt is chosen after the one before it was last seen, so none of its views is older than that."""
    sightings = (one for one in unit.sightings if one.view and isinstance(one.view.stage, Hunt))
    chosen_after_s = unit.sightings[0].at_s
    for _, of_one_hunt in groupby(sightings, lambda one: one.view.stage.hunt):
        ends_after_s = chosen_after_s
        for sighting in of_one_hunt:
            hunt = sighting.view.stage
            assert hunt.sudden_death or sighting.at_s + hunt.abandon_in_s >= ends_after_s, hunt
            ends_after_s = max(ends_after_s, chosen_after_s + hunt.abandon_in_s - 1)  # It is rounded up.
        chosen_after_s = sighting.at_s


def check_points(unit, games):
    """Each find that the unit showed is in the hub's history once, and so is each result."""
    targets, shown = read_pack(DEFAULT_PACK).targets, {}
    for sighting in unit.sightings:
        stage = sighting.view and sighting.view.stage
        if sighting.found and not getattr(stage, "sudden_death", False):
            shown.setdefault(stage.room, set()).add(sighting.found)
        if isinstance(stage, Result):
            game = games[stage.game]
            assert [(s.unit, s.score) for s in stage.seats] == [(s.unit, s.score) for s in game.standings]
            own = next(standing for standing in game.standings if standing.unit == unit.id)
            assert shown.get(stage.room, set()) <= set(own.finds)
            assert own.score == sum(POINTS[targets[find].difficulty] for find in set(own.finds))
