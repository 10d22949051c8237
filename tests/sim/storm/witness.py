"""An account of each game, kept from the bytes on the wire, to hold the hub's own records against."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from formats.game import ABANDON_COOLDOWN_S, POINTS
from formats.messages import Abandon, Choice, Command, Hunt, Outcome, Shot, View, decode
from formats.topics import Channel, parse_unit_topic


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

    def unit_says(self, message):
        if message.topic.endswith(Channel.COMMAND):
            command = decode(message.payload, Command)
            self._actions[command.id] = command.action

    def hub_says(self, message, hub, now_s):
        if not message.topic.endswith(Channel.VIEW) or not message.payload:
            return
        (unit, _), view = parse_unit_topic(message.topic), decode(message.payload, View)
        if isinstance(view.stage, Hunt):
            self._hunts[view.stage.hunt] = hub.ledger.hall.room_of(unit).phase.game.id, view.stage.choice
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
        for standing in game.standings:
            deeds = [
                deed for deed in self.deeds.values() if (deed.game, deed.unit) == (game.id, standing.unit)
            ]
            finds = [deed.choice for deed in deeds if deed.scores]
            assert Counter(standing.finds) == Counter(find.target for find in finds), f"finds of {standing}"
            assert standing.score == sum(POINTS[find.difficulty] for find in finds), f"score of {standing}"
            assert standing.shots == sum(isinstance(deed.action, Shot) for deed in deeds), (
                f"shots of {standing}"
            )
            abandons_s = [deed.at_s for deed in deeds if isinstance(deed.action, Abandon)]
            assert all(b - a >= ABANDON_COOLDOWN_S for a, b in pairwise(abandons_s)), f"cross of {standing}"
