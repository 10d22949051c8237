"""The visit that the next release records. Earlier releases replay their own, from their files."""

CSRF = {"X-Gaze-CSRF": "{csrf}"}
SERVICE = {"Authorization": "Bearer {secret}"}


def get(path, **more):
    return {"route": f"GET {path}", **more}


def post(path, body=None, **more):
    sent = {} if "file" in more else {"json": body or {}}
    return {"route": f"POST {path}", "headers": CSRF, **sent, **more}


def play(what):
    return {"play": what}


VISIT = [
    # A stranger, and a unit
    get("/"),
    get("/console"),
    get("/static/{name}", **{"with": {"name": "scoreboard.css"}}),
    get("/api/session"),
    get("/packs/{pack}"),
    get("/packs/{pack}", headers={"Authorization": "Basic {credential}"}),
    play("a_game_begins"),
    get("/api/scoreboard"),
    get("/pictures/{pack}/{target}"),
    # Signing in
    post("/api/login", {"password": "a guess"}, headers={}),
    post("/api/login", {"password": "{password}"}, headers={}, keep={"csrf": "csrf"}),
    get("/api/session"),
    post("/api/hints", {"allowed": False}, headers={}),
    post("/api/strictness", {"strictness": "harsh"}),
    # Games
    post("/api/date", {"unix_s": 1_800_000_000}),
    play("red_wins"),
    play("the_scoreboard_catches_up"),
    get("/api/scoreboard"),
    play("another_game_begins"),
    post("/api/rooms/end", {"room": "{room}"}),
    get("/api/status"),
    play("a_lobby_opens"),
    post("/api/rooms/remove", {"room": "{room}", "unit": "blue"}),
    get("/api/games"),
    get("/api/games", query="?before=1"),
    get("/api/games.csv", query="?utc_offset_min=60"),
    get("/api/targets"),
    get("/api/targets.csv"),
    # Options and boards
    post("/api/strictness", {"strictness": "strict"}),
    post("/api/hints", {"allowed": False}),
    post("/api/sound", {"allowed": False}),
    get("/words.json"),
    post("/api/boards/upload", file="pack", query="?name=other.gaze", keep={"other": "pack"}),
    post("/api/boards/target", {"pack": "{other}", "target": "easy1", "on": False}),
    post("/api/boards/activate", {"pack": "{other}"}),
    get("/api/backup.zip"),
    # Units
    post("/api/units/rename", {"unit": "red", "name": "Zoë"}),
    post("/api/units/identify", {"unit": "red"}),
    post("/api/units/new"),
    post("/api/units/revoke", {"unit": "green"}),
    post("/api/pairing/open"),
    play("a_spare_asks_to_pair"),
    get("/api/status"),
    post("/api/pairing/confirm", {"code": "{code}"}),
    post("/api/pairing/reject", {"code": "{code}"}),
    post("/api/pairing/close"),
    # Phones
    post("/api/phones/allow", {"allowed": True}),
    post("/api/phones/renew"),
    get("/card"),
    get("/api/join", keep={"join_code": "code"}),
    get("/api/join/{what}.svg", **{"with": {"what": "game"}}),
    play("the_phones_service_starts"),
    post("/api/leases/new", {"code": "{join_code}", "name": "Ana"}, headers=SERVICE, keep={"phone": "id"}),
    get("/api/leases", headers=SERVICE),
    get("/api/status"),
    post("/api/phones/remove", {"unit": "{phone}"}),
    post("/api/leases/end", {"unit": "{phone}"}, headers=SERVICE),
    *map(get, ("/generate_204", "/gen_204", "/hotspot-detect.html", "/connecttest.txt", "/success.txt")),
    # Upkeep
    post("/api/boards/activate", {"pack": "{pack}"}),
    post("/api/boards/remove", {"pack": "{other}"}),
    post("/api/restore", file="backup"),
    get("/api/status"),
    get("/api/kept/{name}", **{"with": {"name": "before-restore-1.zip"}}),
    get("/api/support.zip"),
    get("/api/broker.zip"),
    post("/api/shutdown"),
    post("/api/logout"),
    get("/api/status"),
]
