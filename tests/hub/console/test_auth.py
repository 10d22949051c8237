import pytest

from hub.console.auth import (
    GUESS_WINDOW_S,
    GUESSES_IN_ALL,
    GUESSES_PER_ADDRESS,
    MAX_SESSIONS,
    SESSION_S,
    Auth,
    TooManyGuesses,
    WrongPassword,
)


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


def test_changing_address_does_not_buy_guesses_for_ever(door):
    for address in range(GUESSES_IN_ALL):
        guess(door, str(address), 1)
    with pytest.raises(TooManyGuesses):
        door.sign_in("thé", "yet another", 0)


def test_the_password_may_be_typed_as_a_phone_types_it(door):
    assert door.sign_in("cafe\u0301 au lait ", "phone", 0)


def test_a_session_ends_after_twelve_hours(door):
    session = door.sign_in("café au lait", "phone", 0)
    assert door.session(session.cookie, SESSION_S - 1) == session
    assert door.session(session.cookie, SESSION_S) is None


def test_the_oldest_session_makes_way(door):
    first, second, *_ = (door.sign_in("café au lait", "phone", 0) for _ in range(MAX_SESSIONS + 1))
    assert (door.session(first.cookie, 0), door.session(second.cookie, 0)) == (None, second)
