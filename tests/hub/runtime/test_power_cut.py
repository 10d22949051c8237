"""`gaze hub` and Mosquitto are killed in the middle of a round."""

import subprocess
from types import SimpleNamespace

from msgspec.structs import replace

from formats import messages as m
from tests.hub.runtime.test_service import hub_command
from tests.hub.table import HARD, MEDIUM
from tests.hub.venue import Host, Venue
from tests.support.ports import reserved_console_port
from tests.support.servers import wait_for


class VenueOfProcesses(Venue):
    """Its hub is another process, so all that it knows of it comes through the broker and the console."""

    def __init__(self, folder):
        super().__init__(folder)
        network = replace(self.settings.network, console_port=reserved_console_port())
        self.settings = replace(self.settings, network=network)
        self.service = SimpleNamespace(console_port=network.console_port, close=self._kill_hub)
        self._epoch = None

    def cut_power(self):
        self._kill_hub()
        self.broker.kill()
        self.broker.start()
        self._start_hub()
        self._wait_for_fresh_views()

    def settle(self):
        pass

    def _start_hub(self):
        self._hub = subprocess.Popen(
            hub_command(self.folder, self.settings, "--board", self.options["board"])
        )

    def _kill_hub(self):
        self._hub.kill()
        self._hub.wait()

    def _wait_for_fresh_views(self):
        players = self.players.values()
        wait_for(lambda: all(p.view and p.view.stamp.epoch != self._epoch for p in players), 120, "the hub")
        self._epoch = self.players["red"].view.stamp.epoch


def standings(host):
    keys = ("name", "score", "total", "level", "board", "hunting")
    return [[player[key] for key in keys] for player in host.room["players"]]


def test_a_round_goes_on_with_its_clock_scores_boards_levels_and_totals(tmp_path):
    def starts_a_round():
        host.post("rounds/seat")
        host.round("start")
        wait_for(lambda: isinstance(red.sees, m.Offer) and isinstance(blue.sees, m.Offer))

    with VenueOfProcesses(tmp_path) as venue:
        red, blue, *_ = venue.players.values()
        host = Host(venue)
        wait_for(lambda: all(unit["online"] for unit in host.status["units"]), what="the units")
        other = host.sets_out("Other")
        host.post("players/level", unit="blue", level="expert")
        starts_a_round()
        red.finds(HARD)
        host.round("bell")
        wait_for(lambda: isinstance(red.sees, m.Result) and isinstance(blue.sees, m.Result))
        starts_a_round()
        red.choose(HARD)
        blue.finds(MEDIUM)
        before, hunt, told_s = standings(host), red.sees.hunt, blue.view.clock.elapsed_s

        venue.cut_power()
        host = Host(venue)
        assert (standings(host), red.sees.hunt, blue.view.pack) == (before, hunt, other)
        assert host.room["clock"]["elapsed_s"] >= told_s
        blue.repeat()  # As if the answer to its find had been lost with the power.
        red.shoot()
        host.round("pause")
        paused = host.room["clock"]

        venue.cut_power()
        host = Host(venue)
        assert (host.room["phase"], host.room["clock"]) == ("pause", paused)
        host.round("resume")
        host.round("bell")
        totals = host.status["totals"]
        assert (totals["rounds"], [player["total"] for player in totals["players"]]) == (2, [14, 4, 0, 0])
        assert [game["round"] for game in host.browser.get("/api/games").json["games"]] == [2, 1]
