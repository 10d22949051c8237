"""The hub's state as the replies that the pages show. These run on the hub's loop, between two steps."""

from collections.abc import Sequence

from msgspec import UNSET

from formats.game import COLOUR_HEX, FINDS_TO_END, POINTS, Ending
from formats.messages import BoardName
from formats.phrase import Phrase, phrase
from formats.typeface import undrawable
from hub.console import replies
from hub.core.history import GameRecord
from hub.core.hub import Hub
from hub.core.store import CheckRecord
from hub.core.views import clock, has_hints, in_order
from hub.rules import scores
from hub.rules.state import Board, Choosing, Hunting, Lobby, Over, Player, Room, Target
from hub.rules.transitions import TOGETHER_S

RECENT_RESULTS = 5
BEST_TIMES = 5
TOTALS_ON_SHOW_S = 600.0  # After the bell, even if every player has left the result.


def scoreboard(hub: Hub, latest: Sequence[tuple[int, GameRecord]]) -> replies.Scoreboard:
    """Nothing of what a player is hunting but its difficulty. An interrupted game has no room to show it."""

    def was_just_cut(game: GameRecord) -> bool:
        last = latest[0][1]
        together = game.epoch == last.epoch and last.uptime_s - game.uptime_s <= TOGETHER_S
        return together and game.ending is Ending.INTERRUPTED

    def has_just_rung(game: GameRecord) -> bool:
        is_fresh = game.epoch == hub.epoch and hub.now_s - game.uptime_s <= TOTALS_ON_SHOW_S
        return is_fresh and game.ending is Ending.BELL

    world = hub.ledger.world
    is_hosted = hub.ledger.hall.round or any(has_just_rung(game) for _, game in latest)
    return replies.Scoreboard(
        board=world.boards[world.active_pack].name,
        paused=hub.paused,
        finds_to_end=FINDS_TO_END,
        points=dict(POINTS),
        rooms=rooms(hub, ids=False),
        recent=[result(number, game) for number, game in latest if game.winners][:RECENT_RESULTS],
        interrupted=[result(number, game) for number, game in latest if was_just_cut(game)],
        totals=totals(hub, ids=False) if is_hosted and world.series.rounds else None,
    )


def totals(hub: Hub, *, ids: bool) -> replies.Totals:
    """Of the rounds whose bell has rung. Equals share a rank."""
    series, players = hub.ledger.world.series, []
    ranked = sorted(series.totals.values(), reverse=True)
    for unit, total in sorted(series.totals.items(), key=lambda pair: -pair[1]):
        (name, colour), rank = hub.roster.label(unit), ranked.index(total) + 1
        players.append(replies.TotalReply(name, COLOUR_HEX[colour], total, rank, unit if ids else UNSET))
    return replies.Totals(series.rounds, players)


def best_times(quickest_first: Sequence[tuple[int, GameRecord]]) -> list[replies.BestTimes]:
    lists: dict[tuple[str, bool], replies.BestTimes] = {}
    for number, game in quickest_first:
        whole = game.rules.whole_board
        best = lists.setdefault((game.pack, whole), replies.BestTimes(game.board, whole, []))
        if len(best.games) < BEST_TIMES:
            best.games.append(result(number, game))
    return sorted(lists.values(), key=lambda best: (best.board, best.whole_board))


def result(number: int, game: GameRecord, *, ids: bool = False) -> replies.GameReply:
    players = [
        replies.StandingReply(
            name=s.name,
            colour=COLOUR_HEX[s.colour],
            score=s.score,
            winner=s.unit in game.winners,
            unit=s.unit if ids else UNSET,
            level=s.level,
            rank=s.rank,
            total=s.total,
            board=s.board or game.board,
        )
        for s in game.standings
    ]
    ended = game.ending, game.ended_unix_s, game.duration_s
    played = game.rules.mode, game.round, game.rules.whole_board
    return replies.GameReply(number, game.board, *ended, players, *played)


def rooms(hub: Hub, *, ids: bool) -> list[replies.RoomReply]:
    return sorted((_room(hub, room, ids) for room in hub.ledger.hall.rooms.values()), key=lambda r: r.number)


def _room(hub: Hub, room: Room, ids: bool) -> replies.RoomReply:
    phase, rules, world, ranks = room.phase, room.rules, hub.ledger.world, scores.ranks(room)
    over = phase if isinstance(phase, Over) else None
    return replies.RoomReply(
        id=room.id if ids else UNSET,
        number=room.number,
        phase=str(phase.__struct_config__.tag),
        ending=over.ending if over else None,
        board=world.boards[room.pack(world)].name,
        playing_s=None if isinstance(phase, Lobby | Over) else int(room.elapsed_s(world)),
        players=[_player(hub, room, player, ranks[player.unit], ids) for player in in_order(room)],
        mode=rules.mode,
        round=room.round,
        boards=[BoardName(p, world.boards[p].name) for p in room.packs or [room.pack(world)]],
        finds_to_end=rules.finds_to_end,
        whole_board=rules.whole_board,
        minutes=rules.time_limit_s and rules.time_limit_s / 60,
        clock=clock(room, world),
    )


def _player(hub: Hub, room: Room, player: Player, rank: int, ids: bool) -> replies.PlayerReply:
    (name, colour), pack = hub.roster.label(player.unit), room.pack(hub.ledger.world, player)
    finds = [
        replies.FindReply(f.name, f.difficulty, _picture(pack, f), room.rules.points.of(f.difficulty))
        for f in player.finds
    ]
    return replies.PlayerReply(
        name=name,
        colour=COLOUR_HEX[colour],
        score=player.score,
        winner=isinstance(room.phase, Over) and player.unit in room.phase.winners,
        unit=player.unit if ids else UNSET,
        level=player.level,
        rank=rank,
        total=scores.total(room, player, hub.ledger.world.series),
        board=hub.ledger.world.boards[pack].name,
        pack=pack,
        online=player.lost_at_s is None,
        ready=player.ready,
        hints=has_hints(player, hub.ledger.world),
        finds=finds,
        choosing=isinstance(player.doing, Choosing),
        hunting=player.doing.target.difficulty if isinstance(player.doing, Hunting) else None,
        contender=player.contender,
        seated=hub.ledger.hall.room_of(player.unit) is room if ids else UNSET,
    )


def unit(hub: Hub, unit: str) -> replies.UnitReply:
    paired, contact, room = hub.roster.units[unit], hub.contacts[unit], hub.ledger.hall.room_of(unit)
    presence = contact.presence
    return replies.UnitReply(
        id=unit,
        name=paired.name,
        undrawable=undrawable(paired.name),
        colour=COLOUR_HEX[paired.colour],
        colour_name=paired.colour,
        online=presence is not None and unit in hub.heard_at_s and hub.connected,
        room=room.number if room else None,
        dropped=contact.dropped,
        shut_out=unit in hub.roster.shut_out,
        battery_percent=presence.battery_percent if presence else None,
        signal_dbm=presence.signal_dbm if presence else None,
        version=presence.version if presence else None,
        camera=presence.camera if presence else None,
        first_use=presence.first_use if presence else None,
        level=hub.ledger.world.slate(unit).level,
    )


def board(hub: Hub, board: Board) -> replies.BoardReply:
    check = hub.ledger.options.checks.get(board.pack)
    failed, pack = check.failed if check else (), board.pack
    return replies.BoardReply(
        pack=pack,
        name=board.name,
        undrawable="".join(dict.fromkeys("".join(undrawable(t.name) for t in board.targets))),
        active=pack == hub.ledger.world.active_pack,
        out=pack in hub.ledger.world.packs_out,
        built_in=pack in hub.ledger.built_in,
        check=_check(hub, check) if check else None,
        targets=[
            replies.TargetReply(
                t.name, t.difficulty, _picture(pack, t), t.id, t.id not in board.off, t.id in failed
            )
            for t in board.targets
        ],
    )


def wrong_boards(hub: Hub) -> list[Phrase]:
    """Of each board that players are photographing although it is not out."""
    world = hub.ledger.world
    seen = {presence.other_board for one in hub.present if (presence := hub.contacts[one].presence)}
    notice = phrase(
        "A player has photographed {name!r}, but {active!r} is active. "
        "If {name!r} is on the table, activate it under Boards."
    )
    return [
        notice.given(name=board.name, active=world.boards[world.active_pack].name)
        for pack, board in world.boards.items()
        if pack in seen and pack not in world.packs_out
    ]


def _picture(pack: str, target: Target) -> str:
    return f"/pictures/{pack}/{target.id}"


def _check(hub: Hub, check: CheckRecord) -> replies.CheckReply:
    unix_s = check.unix_s
    if unix_s is None and check.epoch == hub.epoch and hub.unix_offset_s is not None:
        unix_s = check.uptime_s + hub.unix_offset_s
    return replies.CheckReply(hub.roster.label(check.unit)[0], unix_s, check.solids)
