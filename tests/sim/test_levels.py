"""A junior's help is worth about what a small child lacks."""

import pytest

from formats.game import FINDS_TO_END, RACE, Level
from sim.bot import Skill
from tests.sim.races import race

CHILD, PARENT = (Skill.GENTLE, Level.JUNIOR), (Skill.EVEN, Level.STANDARD)


def test_a_junior_who_finds_nothing_wins_no_race():
    assert RACE.head_start < FINDS_TO_END * RACE.points.easy


def test_a_race_on_the_virtual_clock_takes_minutes_and_has_its_misses():
    game = race(1, CHILD, PARENT)
    assert {one.unit: one.level for one in game.standings} == {"red": Level.JUNIOR, "blue": Level.STANDARD}
    assert (
        sum(one.shots for one in game.standings)
        > sum(len(one.finds) for one in game.standings)
        >= FINDS_TO_END
    )
    assert 120 < game.duration_s < 900


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_a_gentle_junior_beats_an_even_standard_bot_about_half_of_the_time():
    """The head start was chosen on seeds below 1,000."""
    wins = sum(race(seed, CHILD, PARENT).winner == "red" for seed in range(1000, 1200))
    print(f"The junior won {wins} of 200 races.")
    assert 70 <= wins <= 130
