"""An account of each game, kept from the bytes on the wire, to hold the hub's own records against."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from formats.game import ABANDON_COOLDOWN_S, POINTS, RULESETS, Ending, Level, Mode
from formats.messages import Abandon, Choice, Command, Hunt, InRoom, Lobby, Outcome, Shot, View, decode
from formats.topics import Channel, parse_unit_topic

UNFINISHED = (Ending.INTERRUPTED, Ending.STOPPED, Ending.DESERTED)


@dataclass(frozen=True)
class Deed:
    """A shot or an abandon that the hub has acknowledged."""

    game: str
    unit: str
    action: Shot | Abandon
    choice: Choice
    at_s: float

    @property
    def scores(self):
        return isinstance(self.action, Shot) and self.action.miss is None and self.choice.points > 0


class Witness:
    """`deeds` belong to the hub's card: whoever swaps that for an older or an empty one swaps them too."""

    def __init__(self):
        self.deeds = {}
        self._ever_scored = set()
        self._actions = {}
        self._hunts = {}
        self._rooms = {}  # By game.
        self._seats = {}  # By unit, the room of its last game.
        self._left = set()  # Rooms and units.

    def unit_says(self, message):
        if message.topic.endswith(Channel.COMMAND):
            command = decode(message.payload, Command)
            self._actions[command.id] = command.action

    def hub_says(self, message, hub, now_s):
        if not message.topic.endswith(Channel.VIEW) or not message.payload:
            return
        (unit, _), view = parse_unit_topic(message.topic), decode(message.payload, View)
        if isinstance(view.stage, InRoom) and not isinstance(view.stage, Lobby):
            game = hub.ledger.hall.room_of(unit).phase.game.id
            self._rooms[game] = self._seats[unit] = view.stage.room
            if isinstance(view.stage, Hunt):
                self._hunts[view.stage.hunt] = game, view.stage.choice
        else:
            self._left.add((self._seats.get(unit), unit))
        answer = view.answer
        if answer and answer.outcome is Outcome.DONE and answer.command not in self.deeds:
            action = self._actions[answer.command]
            if isinstance(action, Shot | Abandon):
                game, choice = self._hunts[action.hunt]
                deed = self.deeds[answer.command] = Deed(game, unit, action, choice, now_s)
                assert answer.points == (choice.points if deed.scores else 0), f"{answer} to {deed}"
                self._ever_scored.add((unit, choice.target, answer.points))

    def check_points_shown(self, unit, found):
        assert (unit, found.choice.target, found.points) in self._ever_scored, f"{unit} shows {found}"

    def check_record(self, game):
        """A team that goes on to the whole board carries its deeds into a second game in the same room."""
        mode, room = game.rules.mode, self._rooms.get(game.id)
        games = (
            {one for one, its in self._rooms.items() if its == room} if game.rules.whole_board else {game.id}
        )
        done = [deed for deed in self.deeds.values() if deed.game in games]
        if mode is not Mode.RACE:
            named = {standing.unit for standing in game.standings}
            assert named >= {deed.unit for deed in done if deed.scores}, f"a leaver's finds are not in {game}"
        for standing in game.standings:
            deeds = [deed for deed in done if deed.unit == standing.unit]
            finds = [deed.choice for deed in deeds if deed.scores]
            assert Counter(standing.finds) == Counter(find.target for find in finds), f"finds of {standing}"
            start = RULESETS[mode].head_start if standing.level is Level.JUNIOR else 0
            assert standing.score == start + sum(POINTS[find.difficulty] for find in finds), (
                f"score of {standing}"
            )
            if mode is Mode.ROUND and (room, standing.unit) in self._left:
                continue  # Whoever leaves with no find comes back as a newcomer.
            assert standing.shots == sum(isinstance(deed.action, Shot) for deed in deeds), (
                f"shots of {standing}"
            )
            abandons_s = [deed.at_s for deed in deeds if isinstance(deed.action, Abandon)]
            assert all(b - a >= ABANDON_COOLDOWN_S for a, b in pairwise(abandons_s)), f"cross of {standing}"
        _check_winners(game)


def _check_winners(game):
    winners, scores = set(game.winners), {one.unit: one.score for one in game.standings if one.finds}
    leaders = {unit for unit, score in scores.items() if score == max(scores.values())}
    finds = sum(len(standing.finds) for standing in game.standings)
    match game.ending:
        case Ending.ALL_FOUND:
            is_right = len(winners) == len(game.standings) and finds == game.rules.finds_to_end
        case Ending.BELL:
            is_right = winners == leaders and game.duration_s <= game.rules.time_limit_s
        case Ending.POINTS:
            is_right = winners == leaders and len(winners) == 1
        case Ending.SUDDEN_DEATH | Ending.LAST_ONE:
            is_right = len(winners) == 1
        case _:
            is_right = game.ending in UNFINISHED and not winners
    assert is_right, f"the winners of {game}"
