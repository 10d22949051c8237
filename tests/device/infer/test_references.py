"""What is derived from a pack, and kept."""

from dataclasses import replace

import pytest

from bench.unit.rivals import FLOAT_MODEL
from device.infer import Matcher, matcher, reference
from device.infer.network import Network
from formats.game import Miss
from formats.pack import parse_pack
from tests.support.packs import small_pack


@pytest.fixture
def derived(monkeypatch):
    calls, derive = [], matcher.derive_reference
    monkeypatch.setattr(matcher, "derive_reference", lambda *given: calls.append(given) or derive(*given))
    return calls


def test_only_the_hunted_target_is_derived_and_the_cache_gives_the_same_verdict(easy, tmp_path, derived):
    frame = easy.frame(3)
    first, second = (Matcher(easy.pack, cache=tmp_path / "new").judge(frame, easy.target) for _ in range(2))
    assert first.accepted
    assert second.angle_deg == pytest.approx(first.angle_deg, abs=1e-6)
    assert len(derived) == 1


def test_another_pack_model_or_runtime_does_not_share_the_cache(easy, tmp_path, derived):
    later_runtime = Network()
    later_runtime.name += ".1"
    Matcher(easy.pack, cache=tmp_path).prepare(easy.target)
    Matcher(replace(easy.pack, hash="0" * 64), cache=tmp_path).prepare(easy.target)
    Matcher(easy.pack, cache=tmp_path, describer=Network(model=FLOAT_MODEL)).prepare(easy.target)
    Matcher(easy.pack, cache=tmp_path, describer=later_runtime).prepare(easy.target)
    assert len(derived) == 4


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:999] + b"?" + data[1000:]]
)
def test_a_damaged_cache_is_mended(easy, tmp_path, derived, damage):
    Matcher(easy.pack, cache=tmp_path).prepare(easy.target)
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    for _ in range(2):
        assert Matcher(easy.pack, cache=tmp_path).judge(easy.frame(), easy.target).accepted
    assert len(derived) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(easy, tmp_path):
    (tmp_path / "file").touch()
    assert Matcher(easy.pack, cache=tmp_path / "file").judge(easy.frame(), easy.target).accepted


def test_neither_memory_nor_the_cache_grows_without_limit(pack, tmp_path, derived, monkeypatch):
    monkeypatch.setattr(reference, "MAX_CACHED_TARGETS", 2)
    first, second, third = list(pack.targets)[:3]
    forgetful = Matcher(pack, keep=2)
    for target in (first, second, first, third, first, second):
        forgetful.prepare(target)
    assert len(derived) == 4
    for target in (first, second, third):
        Matcher(pack, cache=tmp_path).prepare(target)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.filterwarnings("error")
def test_a_blank_reference_matches_nothing(easy):
    assert Matcher(parse_pack(small_pack())).judge(easy.frame(), "easy1").miss is Miss.NOT_FOUND
