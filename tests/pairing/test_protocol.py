"""The protocol without I/O. "Nothing stored" is `unit.stored is None` and `hub.units == {}`."""

import base64
import json
from pathlib import Path
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats.pairing.exchange import COMPARE_S, STALL_S, HubExchange, Phase, UnitExchange
from formats.pairing.grant import decode_grant, encode_grant
from formats.pairing.keys import Secret
from formats.pairing.wire import PREFACE, VERSION, FrameReader, Kind, Setback, frame, pieces
from hub.pairing import PairingStage
from hub.pairing.session import MAX_TRIES, WINDOW_S
from tests.pairing.table import Hub, Unit, settings_for

SAMPLES = Path(__file__).parent / "samples"
RECEIPT_BYTES = 19
GRANT_STARTS_AT = 86
STALLED = int(2 * STALL_S)


@pytest.fixture
def hub():
    return Hub().open()


def recording():
    """What crossed in an honest exchange, up and down."""
    unit = Unit(Hub().open()).pair()
    assert unit.stored
    return unit.written, unit.was_read


def frames(stream):
    reader = FrameReader()
    reader.feed(b"".join(piece for piece in stream if not piece.startswith(PREFACE)))
    return list(iter(reader.next_frame, None))


def flip(at):
    def alter(piece, offset):
        altered = bytearray(piece)
        if offset <= at < offset + len(piece):
            altered[at - offset] ^= 1 << at % 8
        return bytes(altered)

    return alter


def cut(at):
    return lambda piece, offset: piece[: max(0, at - offset)]


def assert_nothing_stored(hub, unit):
    hub.work()
    assert unit.stored is None
    assert hub.units == {}


# Pairing


@pytest.mark.parametrize("operator_first", [True, False])
def test_a_unit_gets_its_settings_only_once_both_ends_have_confirmed(hub, operator_first):
    unit = Unit(hub).talk()
    assert hub.status.stage is PairingStage.COMPARE
    assert unit.code == hub.status.code
    assert len(unit.code) == 6
    first, second = (hub.confirm, unit.confirm) if operator_first else (unit.confirm, hub.confirm)
    first()
    unit.wait(seconds=60)
    assert hub.issued == 0
    second()
    unit.talk()
    assert unit.stored == settings_for(1) == hub.units["unit-1"]
    assert (hub.status.stage, hub.status.unit, hub.status.code) == (PairingStage.PAIRED, "Spare 1", None)


def test_a_unit_of_version_1_is_told_that_the_versions_differ(hub):
    """It would pair, and then never reach a broker that speaks only TLS."""
    preface = bytes.fromhex(json.loads((SAMPLES / "version-1.json").read_bytes())["up"][0])
    unit = Unit(hub, up=lambda piece, offset: piece if offset else preface).pair()
    assert (unit.setback, hub.units) == (Setback.VERSION, {})


def test_version_2_is_still_spoken_byte_for_byte():
    sample = json.loads((SAMPLES / "version-2.json").read_bytes())
    up, down = ([bytes.fromhex(piece) for piece in sample[way]] for way in ("up", "down"))
    hub = Hub().open()
    unit = Unit(hub).talk()
    assert unit.code == sample["code"]
    unit.pair()
    assert (unit.written, unit.was_read) == (up, down)


@pytest.mark.parametrize("size", [1, 7, 244])
def test_frames_may_be_cut_into_pieces_of_any_size(size):
    unit, hub = UnitExchange(), HubExchange()
    unit.next_piece()  # The preface is for the session.
    for _ in range(4):
        for sender, receiver in ((unit, hub), (hub, unit)):
            data = b"".join(iter(sender.next_piece, b""))
            for start in range(0, len(data), size):
                receiver.receive(data[start : start + size])
            receiver.confirm(receiver.code)
            hub.grant(settings_for(1))
    assert unit.settings == settings_for(1)


def test_no_secret_appears_in_the_bytes_sent():
    sent = settings_for(1)
    secrets = [sent.pin, sent.wifi.password, sent.wifi.ssid, sent.unit.password]
    assert all(secret.encode() in encode_grant(sent) for secret in secrets)
    private_keys = [Random(seed).randbytes(32) for seed in (1, 2)]
    air = b"".join(piece for stream in recording() for piece in stream)
    for secret in [text.encode() for text in secrets] + private_keys:
        for spelling in (secret, secret.hex().encode(), base64.b64encode(secret)):
            assert not any(spelling[start : start + 6] in air for start in range(len(spelling) - 5))


def test_every_exchange_draws_new_keys_and_nonces():
    units, hubs = [UnitExchange() for _ in range(3)], [HubExchange() for _ in range(3)]
    openings = [b"".join(iter(unit.next_piece, b"")) for unit in units]
    for hub in hubs:
        hub.receive(openings[0].removeprefix(PREFACE)[1:])
    assert len(set(openings)) == len({b"".join(iter(hub.next_piece, b"")) for hub in hubs}) == 3


def test_a_unit_ignores_settings_that_a_later_release_has_added():
    document = json.loads(encode_grant(settings_for(1)))
    document["theme"] = "dark"
    document["wifi"]["band"] = 5
    assert decode_grant(json.dumps(document).encode()) == settings_for(1)


def test_optional_settings_travel_when_they_are_not_the_default():
    french = msgspec.structs.replace(settings_for(1), language="fr")
    assert decode_grant(encode_grant(french)) == french
    assert b"language" not in encode_grant(settings_for(1))


# A wrong code


def test_a_code_rejected_in_the_console_is_refused(hub):
    unit = Unit(hub).talk().confirm()
    hub.session.answer(hub.status.code, same=False)
    assert unit.talk().setback is Setback.REJECTED
    assert (hub.status.stage, hub.issued) == (PairingStage.OPEN, 0)
    assert_nothing_stored(hub, unit)


def test_a_code_rejected_on_the_unit_is_refused(hub):
    unit = Unit(hub).talk()
    hub.confirm()
    unit.exchange.end(Setback.REJECTED)
    unit.talk()
    assert (hub.status.stage, hub.issued) == (PairingStage.OPEN, 0)
    assert "not confirmed" in str(hub.status.note)
    assert_nothing_stored(hub, unit)


def test_confirming_a_wrong_code_confirms_nothing(hub):
    unit = Unit(hub).talk()
    wrong = f"{(int(unit.code) + 1) % 10**6:06}"
    hub.session.answer(wrong, same=True)
    unit.exchange.confirm(wrong)
    unit.talk()
    assert (hub.status.stage, unit.exchange.phase) == (PairingStage.COMPARE, Phase.COMPARING)
    assert "Compare again" in str(hub.status.note)
    assert_nothing_stored(hub, unit)


def test_a_confirmation_does_not_carry_over_to_the_next_exchange(hub):
    old_code = Unit(hub).talk().code
    hub.confirm()
    unit = Unit(hub, seed=3).talk().confirm()
    hub.session.answer(old_code, same=True)
    unit.talk()
    assert hub.status.stage is PairingStage.COMPARE
    assert_nothing_stored(hub, unit)


def test_a_relay_with_keys_of_its_own_shows_as_two_different_codes(hub):
    Unit(hub, peer="relay", seed=7).talk()
    unit = Unit(Hub(seed=8).open()).talk()
    assert None not in (unit.code, hub.status.code)
    assert unit.code != hub.status.code


def test_the_hub_keeps_its_nonce_until_it_has_the_units(hub):
    up, _ = recording()
    for piece in up[:3]:
        hub.session.write("unit", piece, hub.now_s)
    said = list(iter(lambda: hub.session.read("unit", hub.now_s), b""))
    assert [kind for kind, _ in frames(said)] == [Kind.COMMITMENT]


def test_a_hub_that_chooses_its_nonce_late_gets_no_code_shown():
    unit, hub = UnitExchange(), Secret(Random(1).randbytes).share
    ((_, unit_key),) = frames(iter(unit.next_piece, b""))
    unit.receive(frame(Kind.COMMITMENT, hub.key + hub.commitment(to_key=unit_key)))
    unit.receive(frame(Kind.NONCE, hub.nonce[::-1]))
    assert (unit.code, unit.setback) == (None, Setback.GARBLED)


@pytest.mark.parametrize("key", [bytes(32), Secret(Random(1).randbytes).share.key], ids=["zero", "reflected"])
def test_a_key_that_would_fix_the_secret_is_refused(key):
    hub = HubExchange(Random(1).randbytes)
    hub.receive(frame(Kind.KEY, key) + frame(Kind.NONCE, bytes(16)))
    assert (hub.code, hub.setback) == (None, Setback.GARBLED)


# A closed window


def test_a_window_that_was_never_opened_refuses():
    hub = Hub()
    unit = Unit(hub).pair()
    assert (unit.setback, hub.status.stage) == (Setback.CLOSED, PairingStage.CLOSED)
    assert_nothing_stored(hub, unit)


def test_the_window_closes_by_itself_even_with_a_code_up(hub):
    unit = Unit(hub).talk().confirm().wait(seconds=int(WINDOW_S) - 1)
    code = hub.status.code
    assert (hub.status.stage, hub.status.closes_in_s) == (PairingStage.COMPARE, 1)
    unit.wait(seconds=1)
    hub.session.answer(code, same=True)
    assert (unit.talk().setback, hub.status.stage) == (Setback.CLOSED, PairingStage.CLOSED)
    assert_nothing_stored(hub, unit)


def test_settings_on_their_way_when_the_time_runs_out_still_arrive(hub):
    unit = Unit(hub).talk().confirm().wait(seconds=int(WINDOW_S) - 1)
    hub.confirm()
    unit.step()
    assert unit.wait(seconds=2).stored == hub.units["unit-1"]


def test_closing_while_the_settings_are_being_sent_withdraws_them(hub):
    unit = Unit(hub).talk().confirm()
    hub.confirm()
    unit.step()
    assert hub.units
    hub.session.close()
    assert unit.talk().wait(STALLED).exchange.over
    assert_nothing_stored(hub, unit)


def test_settings_issued_for_a_unit_that_has_left_are_withdrawn(hub):
    Unit(hub).talk().confirm()
    hub.confirm()
    stranger = Unit(hub, seed=3).exchange
    hub.session.write("unit", stranger.next_piece(), hub.now_s)
    hub.session.grant(settings_for(1))
    assert list(hub.session.unwanted) == [settings_for(1).unit]
    assert hub.session.read("unit", hub.now_s) == b""


def test_one_opening_pairs_one_unit(hub):
    Unit(hub).pair()
    assert Unit(hub, peer="second", seed=3).pair().setback is Setback.CLOSED
    assert list(hub.units) == ["unit-1"]


def test_the_window_closes_after_too_many_tries(hub):
    assert all(Unit(hub, seed=100 + seed).talk().code for seed in range(MAX_TRIES))
    unit = Unit(hub).pair()
    assert (unit.setback, hub.status.stage) == (Setback.CLOSED, PairingStage.CLOSED)
    assert "too many tries" in str(hub.status.note)


def test_another_version_is_told_so_at_both_ends(hub):
    unit = Unit(hub, up=lambda piece, offset: piece if offset else PREFACE + bytes([VERSION + 1])).pair()
    assert unit.setback is Setback.VERSION
    assert "release" in str(hub.status.note)
    assert_nothing_stored(hub, unit)


# Replays


def test_a_units_replayed_bytes_get_nothing_even_from_a_careless_operator():
    up, _ = recording()
    hub = Hub(seed=9).open()
    for piece in up:
        hub.session.write("unit", piece, hub.now_s)
        if hub.status.code:
            hub.confirm()
        hub.work()
    assert (hub.issued, hub.status.stage) == (0, PairingStage.OPEN)


def test_a_hubs_replayed_bytes_give_a_unit_nothing():
    _, down = recording()
    unit = UnitExchange()
    for piece in down:
        unit.receive(piece)
        unit.confirm(unit.code)
    assert (unit.settings, unit.setback) == (None, Setback.GARBLED)


def test_a_grant_from_another_exchange_is_refused():
    _, down = recording()
    hub = Hub(seed=9).open()
    unit = Unit(hub).talk().confirm()
    unit.exchange.receive(frame(*frames(down)[-1]))
    assert unit.talk().setback is Setback.GARBLED
    assert_nothing_stored(hub, unit)


def test_a_grant_is_refused_before_the_person_at_the_unit_has_confirmed(hub):
    _, down = recording()
    unit = Unit(hub).talk()  # The same seeds as the recording's, so the seal is good.
    unit.exchange.receive(frame(*frames(down)[-1]))
    assert (unit.exchange.settings, unit.setback) == (None, Setback.GARBLED)


@pytest.mark.parametrize("way", ["up", "down"])
def test_a_piece_that_arrives_twice_is_refused(way):
    stream = dict(zip(("up", "down"), recording(), strict=True))[way]
    # A second preface only starts again, and what follows the last frame is not read.
    for index in range(way == "up", len(stream) - (1 if way == "up" else 2)):
        at = sum(map(len, stream[:index]))
        hub = Hub().open()
        unit = Unit(hub, **{way: lambda piece, offset, at=at: piece * (1 + (offset == at))})
        unit.pair().wait(STALLED)
        assert unit.exchange.phase is Phase.ENDED, index
        assert_nothing_stored(hub, unit)


# Altered and cut off, at every byte up to the receipt


@pytest.mark.parametrize("damage", [flip, cut])
@pytest.mark.parametrize("way", ["up", "down"])
def test_an_exchange_damaged_at_any_byte_leaves_nothing_stored(way, damage):
    up, down = recording()
    length = len(b"".join(up)) - RECEIPT_BYTES if way == "up" else len(b"".join(down))
    for at in range(length):
        if (way, damage, at) == ("down", cut, GRANT_STARTS_AT):
            continue  # No frame is cut: the whole grant vanishes, which has a test of its own.
        hub = Hub().open()
        unit = Unit(hub, **{way: damage(at)}).pair().wait(STALLED)
        if not unit.exchange.over:  # People are looking at two different codes, or a confirmation is lost.
            unit.wait(int(WINDOW_S))
        assert unit.exchange.phase is Phase.ENDED, at
        assert (unit.stored, hub.units) == (None, {}), at


@pytest.mark.parametrize("damage", [flip, cut])
def test_a_lost_receipt_never_locks_out_a_unit_that_has_stored_its_settings(damage):
    length = len(b"".join(recording()[0]))
    for at in range(length - RECEIPT_BYTES, length):
        hub = Hub().open()
        unit = Unit(hub, up=damage(at)).pair().wait(STALLED)
        assert unit.stored == hub.units["unit-1"]
        assert "revoke Spare 1" in str(hub.status.note)


def test_the_warning_of_a_lost_receipt_outlasts_a_retry(hub):
    Unit(hub, down=cut(GRANT_STARTS_AT)).pair()
    Unit(hub, seed=3).pair()
    assert hub.status.unit == "Spare 2"
    assert "revoke Spare 1" in str(hub.status.note)


def test_a_grant_that_is_read_and_never_answered_is_left_for_the_operator_to_revoke(hub):
    unit = Unit(hub, down=cut(GRANT_STARTS_AT)).pair().wait(STALLED)
    assert "revoke Spare 1" in str(hub.status.note)
    assert (unit.wait(int(COMPARE_S)).setback, unit.stored) == (Setback.DROPPED, None)
    assert "revoke Spare 1" in str(hub.status.note)


def test_after_a_link_dropped_at_any_point_the_retry_pairs():
    for steps in range(sum(map(len, recording())) - 2):  # The last two make a lost receipt.
        hub = Hub().open()
        first = Unit(hub)
        for _ in range(steps):
            if first.code and first.code == hub.status.code:
                hub.confirm()
                first.exchange.confirm(first.code)
            assert first.step()
        second = Unit(hub, seed=3).pair()
        assert first.stored is None
        assert list(hub.units.values()) == [second.stored], steps


@settings(max_examples=150, deadline=None)
@given(
    st.integers(0, 5),
    st.lists(st.binary(max_size=24) | st.builds(frame, st.sampled_from(Kind), st.binary(max_size=70))),
)
def test_noise_at_any_stage_gets_no_settings(honest_pieces, noise):
    hub = Hub().open()
    unit = Unit(hub)
    for _ in range(2 * honest_pieces):
        unit.step()
    for piece in pieces(b"".join(noise)):
        hub.session.write("unit", piece, hub.now_s)
        hub.session.answer(hub.status.code or "", same=True)
        unit.exchange.receive(piece)
        unit.exchange.confirm(unit.code)
        hub.work()
    assert (unit.exchange.settings, hub.issued) == (None, 0)


# Two new units


def test_a_second_unit_is_told_to_wait_and_disturbs_nothing(hub):
    first = Unit(hub).talk()
    assert Unit(hub, peer="second", seed=3).talk().setback is Setback.BUSY
    assert first.pair().stored == hub.units["unit-1"]
    assert Unit(hub.open(), peer="second", seed=4).pair().stored == hub.units["unit-2"]


def test_a_unit_that_vanishes_gives_way_to_the_next(hub):
    Unit(hub).talk()
    hub.now_s += STALL_S
    assert Unit(hub, peer="second", seed=3).pair().stored == hub.units["unit-1"]
