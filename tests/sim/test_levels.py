"""A junior's help is worth about what a small child lacks."""

import pytest

from formats.game import Level
from sim.bot import Skill
from tests.sim.races import race

CHILD, PARENT = (Skill.GENTLE, Level.JUNIOR), (Skill.EVEN, Level.STANDARD)


def test_a_junior_bot_follows_its_hints_and_so_finds_more():
    junior, standard = (
        race(1, (Skill.GENTLE, level), (Skill.GENTLE, Level.EXPERT))
        for level in (Level.JUNIOR, Level.STANDARD)
    )
    assert junior.winner == "red"
    assert junior.duration_s < standard.duration_s


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_a_gentle_junior_beats_an_even_standard_bot_about_half_of_the_time():
    """The head start was chosen on seeds below 1,000."""
    wins = sum(race(seed, CHILD, PARENT).winner == "red" for seed in range(1000, 1200))
    print(f"The junior won {wins} of 200 races.")
    assert 70 <= wins <= 130
