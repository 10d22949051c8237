"""The keys that let a scoreboard on a TV show the code.

A TV may speak plain HTTP, so whatever it has sent may have been overheard. Its keys are therefore one-time
passwords, after Lamport: with each key it sends the SHA-256 of its next, which it has made itself and keeps
back. Renewing ends every key that has been sent. Only the TV can then show the key that matches its hash.

A key from the console works in any browser until then, but only the first to use it can name a next.
"""

import hashlib

from msgspec.structs import replace

from hub.console.auth import same_secret
from hub.storage.phones import PhoneState, Screen, new_key

MAX_SCREENS = 32  # The latest.


def opens(state: PhoneState, key: str) -> bool:
    return any(screen.key and same_secret(key, screen.key) for screen in state.screens)


def after_use(state: PhoneState, used: Screen) -> PhoneState:
    """If the key was waiting for its first use, it now `opens`."""
    if same_secret(used.key, state.key):
        return replace(state, key=new_key(), screens=(*state.screens, used)[-MAX_SCREENS:])
    hashed = hashlib.sha256(used.key.encode(errors="replace")).hexdigest()
    return replace(state, screens=tuple(used if one.next_hash == hashed else one for one in state.screens))


def renewed(state: PhoneState) -> PhoneState:
    waiting = tuple(replace(screen, key="") for screen in state.screens if screen.next_hash)
    return replace(state, key=new_key(), screens=waiting)
