import pytest

from hub.console.auth import (
    GUESS_WINDOW_S,
    GUESSES_OF_A_CROWD,
    GUESSES_PER_ADDRESS,
    MAX_SESSIONS,
    SESSION_S,
    Auth,
    TooManyGuesses,
    WrongPassword,
)
from images.kit.cards import Venue, new_hub

WIFI = [f"10.42.0.{host}" for host in range(2, 255)]


@pytest.fixture
def door():
    return Auth("café au lait")


def guess(door, address, times):
    for _ in range(times):
        with pytest.raises(WrongPassword):
            door.sign_in("thé", address, 0)


def test_five_wrong_guesses_shut_an_address_out_for_five_minutes_and_no_other(door):
    guess(door, "phone", GUESSES_PER_ADDRESS)
    with pytest.raises(TooManyGuesses, match="in 1 min"):
        door.sign_in("café au lait", "phone", GUESS_WINDOW_S - 1)
    assert door.sign_in("café au lait", "tablet", 1)
    assert door.sign_in("café au lait", "phone", GUESS_WINDOW_S)


def guesses_answered(door, addresses):
    """Of a guest who tries each address until it is shut out."""
    refusals = []
    for address in addresses * (GUESSES_PER_ADDRESS + 1):
        with pytest.raises((WrongPassword, TooManyGuesses)) as refusal:
            door.sign_in("thé", address, 0)
        refusals.append(refusal.type)
    return refusals.count(WrongPassword)


def test_a_guest_with_many_addresses_gets_one_guess_from_each_and_shuts_out_no_other(door):
    assert guesses_answered(door, WIFI[1:]) == len(WIFI[1:]) > GUESSES_OF_A_CROWD
    assert door.sign_in("café au lait", WIFI[0], 1)
    with pytest.raises(TooManyGuesses):  # Or a wait would tell a wrong guess from the right one.
        door.sign_in("café au lait", WIFI[-1], 1)


def test_the_kits_password_gets_in_even_from_an_address_that_a_guest_has_used_up():
    for password in (new_hub(Venue(country="GB")).operator_password for _ in range(50)):
        door = Auth(password)
        assert guesses_answered(door, WIFI[:1]) == GUESSES_PER_ADDRESS
        assert door.sign_in(password, WIFI[0], 1)


def test_the_password_may_be_typed_as_a_phone_types_it(door):
    assert door.sign_in("cafe\u0301 au lait ", "phone", 0)


def test_a_session_ends_after_twelve_hours(door):
    session = door.sign_in("café au lait", "phone", 0)
    assert door.session(session.cookie, SESSION_S - 1) == session
    assert door.session(session.cookie, SESSION_S) is None


def test_the_oldest_session_makes_way(door):
    first, second, *_ = (door.sign_in("café au lait", "phone", 0) for _ in range(MAX_SESSIONS + 1))
    assert (door.session(first.cookie, 0), door.session(second.cookie, 0)) == (None, second)
