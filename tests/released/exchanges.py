"""Requests to a real hub, and its replies.

A visit is a list of steps. A step is a request, or `{"play": name}` for something that happens at the table.
In a request, `{name}` stands for a value that differs from run to run.

`python -m tests.released.exchanges` records the reply to each request in `routes.json` that has none yet.
"""

import csv
import io
import json
import os
import re
import tempfile
import tomllib
from base64 import b64encode
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest import mock

from formats.messages import Checked
from hub.pairing import PairingWindow
from tests.hub.table import EASY, HARD
from tests.hub.venue import OPERATOR_PASSWORD, Browser, unzipped
from tests.images.update.cards import Update, hub_card
from tests.released.shapes import shape
from tests.support.packs import small_pack
from tests.support.radio import Air, Spare
from tests.support.servers import wait_for

FROZEN = Path(__file__).with_name("routes.json")
BACKUP = Path(__file__).parents[1] / "hub/samples/backup-1.zip"
# Programs act on these values, so they are promised as the keys are.
CODES = {
    *("phase", "ending", "difficulty", "hunting", "strictness", "stage", "camera", "colour_name"),
    *("hints_allowed", "active", "on", "winner", "score"),
}


class Visit(ExitStack):
    """A hub with four players, an updater, a radio in memory, and a folder for its request to power off."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._air, self._spares = folder, Air(), ExitStack()

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(mock.patch.dict(os.environ, GAZE_REQUESTS=str(self._folder)))
            window = partial(self._make_window, radio=self._air.hub())
            self._card = stack.enter_context(hub_card(self._folder, window=window))
            self.venue = self._card.venue
            stack.enter_context(self._spares)
            self.push(stack.pop_all())
        self._browser = Browser(self.venue.service.console_port)
        update = Update("2.1.0", size=100)
        self._files = {"pack": small_pack(name="Other"), "backup": BACKUP.read_bytes(), "update": update.file}
        self._values = {
            "password": OPERATOR_PASSWORD,
            "pack": self.venue.players["red"].view.pack,
            "sha256": update.release.sha256,
            "credential": b64encode(b"red:secret-of-red").decode(),
        }
        return self

    def follow(self, steps):
        """Yields each step, and each request with the reply that it gets."""
        for step in steps:
            if "play" in step:
                getattr(self, step["play"])()
                yield step
            else:
                yield step | {"reply": self._ask(step)}

    def _ask(self, step):
        values = self._values | step.get("with", {})
        text = re.sub(
            r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), json.dumps(step | {"reply": None})
        )
        request = json.loads(text)
        method, path = request["route"].split()
        path, headers = path + request.get("query", ""), request.get("headers", {})
        if method == "GET":
            response = self._browser.get(path, headers)
        else:
            body = self._files.get(step.get("file"), request.get("json"))
            post = partial(self._browser.post, path, body, headers)
            response = self._card.answers(post) if path.startswith("/api/updates/") else post()
        for name, key in step.get("keep", {}).items():
            self._values[name] = (response.json or {}).get(key, "missing")
        return _reply(response)

    def _make_window(self, *arguments, **options):
        self._window = PairingWindow(*arguments, **options)
        return self._window

    # What happens at the table

    def a_game_begins(self):
        venue, players = self.venue, self.venue.players
        venue.presence["red"] = {"version": "1.0.0", "battery_percent": 80, "signal_dbm": -50}
        players["red"].heartbeat(**venue.presence["red"])
        players["red"].send(Checked(self._values["pack"], ("hard2",)))
        _, blue = venue.hunt(EASY, HARD)
        blue.miss()
        (self._values["target"],) = blue.finds(HARD)

    def red_wins(self):
        self.venue.players["red"].finds(EASY, EASY, EASY, EASY)

    def another_game_begins(self):
        self._values["room"] = self.venue.hunt(EASY, EASY)[0].sees.room

    def a_lobby_opens(self):
        for player in self.venue.players.values():
            player.leave()
        self._values["room"] = self.venue.lobby(2)[0].sees.room

    def the_round_is_seated(self):
        self.venue.settle()
        self._values["room"] = self.venue.players["red"].sees.room

    def red_finds_one(self):
        self.venue.settle()
        self.venue.players["red"].finds(EASY)

    def red_wins_alone(self):
        (red := self.venue.players["red"]).leave()
        red.alone()
        red.finds_any(4)

    def red_opens_a_room(self):
        self.venue.players["red"].create()

    def the_update_is_kept(self):
        assert self._card.passes() == "2.1.0"

    def the_scoreboard_shows_totals(self):
        wait_for(lambda: self._browser.get("/api/scoreboard").json["totals"], what="the totals")

    def the_scoreboard_catches_up(self):
        """It is cached for a moment."""
        wait_for(lambda: self._browser.get("/api/scoreboard").json["recent"], what="the scoreboard")

    def the_phones_service_starts(self):
        self._values["secret"] = self.venue.service.leasing.state.secret

    def a_spare_asks_to_pair(self):
        self._spares.enter_context(Spare(self._air))
        self._values["code"] = wait_for(lambda: self._window.status().code, what="a code")


def _reply(response):
    kind = response.headers.get_content_type()
    reply = {"status": response.status, "type": kind}
    if name := response.headers.get_filename():
        reply["file"] = name
    if cookie := response.headers["Set-Cookie"]:
        reply["cookie"] = cookie.partition("=")[0]
    if kind == "application/json":
        reply["body"] = response.json
    elif kind == "application/toml":
        reply["body"] = tomllib.loads(response.body.decode())
    elif kind == "text/csv":
        reply["columns"] = next(csv.reader(io.StringIO(response.body.decode("utf-8-sig"))))
    elif kind == "application/zip":
        reply["members"] = sorted({re.sub("[0-9a-f]{64}", "HASH", name) for name in unzipped(response.body)})
    return reply


def facts(reply):
    return {
        *(f"{key} is {reply[key]}" for key in ("status", "type", "file", "cookie") if key in reply),
        *(f"column {place} is {name}" for place, name in enumerate(reply.get("columns", ()), start=1)),
        *(f"it holds {name}" for name in reply.get("members", ())),
        *(shape(reply["body"], codes=CODES) if "body" in reply else ()),
    }


def broken(frozen, today):
    """Yields what today's replies lack of the frozen ones."""
    for then, now in zip(frozen, today, strict=True):
        if "route" in then:
            yield from (
                f"{then['route']}: {fact}" for fact in sorted(facts(then["reply"]) - facts(now["reply"]))
            )


if __name__ == "__main__":
    steps = json.loads(FROZEN.read_bytes())
    with tempfile.TemporaryDirectory() as scratch, Visit(Path(scratch)) as visit:
        lines = [json.dumps(now | then) for then, now in zip(steps, visit.follow(steps), strict=True)]
    FROZEN.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
