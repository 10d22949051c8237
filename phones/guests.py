"""The phones at the table. The hub keeps their leases, so this service has nothing to lose in a crash."""

import asyncio
import contextlib
import hmac
import random
import time
from itertools import count
from weakref import WeakSet

import aiohttp
import msgspec
from msgspec.structs import replace

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.names import Names, clean_name, offered_names
from formats.pack import Pack
from formats.phones import MAX_PHONES, Lease, LeaseRequest, Leases, WhichLease
from formats.phrase import phrase
from hub.console.auth import same_secret
from hub.rules.transitions import ROUND_IDLE_S
from phones.phone import Phone, Shared
from system.watchdog import Watchdog
from web.http import Refusal
from web.server import LOOPBACK

TICK_S = 0.1
ASK_HUB_EVERY_S = 1.0
LEASE_S = 900.0  # After the last word from its page.
GONE_S = 30.0  # An open page speaks more often. A newcomer may take such a phone's name, or its place.
_NAME_TAKEN, _TABLE_FULL = 409, 507


class Guests:
    def __init__(self, shared: Shared, hub: aiohttp.ClientSession) -> None:
        self.phones: dict[str, Phone] = {}
        self.told = Leases(False, (), False, False)  # What the hub last said.
        self._shared, self._hub = shared, hub
        self._changing = asyncio.Lock()  # Else a list of leases could be older than a lease just made.
        self._turns = count(random.randrange(MAX_PHONES))

    def seat_of(self, phone: Phone, *, secure: bool) -> str:
        """What its cookie holds, on HTTPS or off it. It opens neither the broker nor the hub."""
        secret, unit = self._shared.access.secret.encode(), phone.lease.id
        purpose = "secure seat" if secure else "seat"
        return f"{unit}.{hmac.digest(secret, f'{purpose}:{unit}'.encode(), 'sha256').hex()}"

    def phone_at(self, seat: str, *, secure: bool) -> Phone | None:
        """A lease that has lapsed stays so. Else after a long pause, the first to speak would win alone."""
        phone = self.phones.get(seat.partition(".")[0])
        is_its = phone and seat.isascii() and hmac.compare_digest(seat, self.seat_of(phone, secure=secure))
        return phone if phone and is_its and not _has_lapsed(phone) else None

    def offer_names(self, language: str) -> list[str]:
        """Each is first in turn, so that a class that scans the code together does not reach for one."""
        taken = Names(phone.lease.name for phone in self.phones.values())
        names = [name for name in offered_names(language) if name not in taken] or [*offered_names(language)]
        first = next(self._turns) % len(names)
        return names[first:] + names[:first]

    def left_at(self, address: str, *, secure: bool) -> Phone | None:
        """The seat that another browser on that phone has left, as the one in iOS's code scanner does.

        An address is all that shows it. So it must have no other seat, and HTTPS promises more than that.
        """
        there = [phone for phone in self.phones.values() if phone.lease.address == address]
        is_left = len(there) == 1 and there[0].is_unattended and not _has_lapsed(there[0])
        return there[0] if is_left and not (secure or there[0].lease.secure) else None

    def name_left_at(self, address: str, code: str, *, secure: bool) -> str | None:
        """Only for a browser that has the code too, since a router's address is also its strangers'."""
        left = self.left_at(address, secure=secure)
        return left.lease.name if left and left.joined_with and same_secret(code, left.joined_with) else None

    async def join(self, request: LeaseRequest, language: str) -> Phone:
        async with self._changing:
            try:
                answer = await self._ask("/api/leases/new", request, language)
            except Refusal as refusal:
                own = self.left_at(request.address, secure=request.secure)
                if refusal.status == _NAME_TAKEN and own and own.lease.name == request.name:
                    own.hear()
                    return own  # The hub has found the code right, or it would not have come to the name.
                gone = [phone for phone in self._unheard_for(GONE_S) if not phone.in_room]
                if refusal.status == _NAME_TAKEN:  # Most often by the same player, in another browser.
                    gone = [phone for phone in gone if phone.lease.name in Names([clean_name(request.name)])]
                if refusal.status not in (_NAME_TAKEN, _TABLE_FULL) or not gone:
                    raise
                await self._release(min(gone, key=lambda phone: phone.heard_s))
                answer = await self._ask("/api/leases/new", request, language)
            phone = self._admit(msgspec.json.decode(answer, type=Lease))
            phone.joined_with = request.code
            return phone

    async def secure(self, phone: Phone) -> bool:
        """Move its seat to HTTPS. False if it was there already, so that only one browser can get it."""
        async with self._changing:
            if phone.lease.secure:
                return False
            await self._ask("/api/leases/secure", WhichLease(phone.lease.id))
            phone.lease = replace(phone.lease, secure=True)
            return True

    async def leave(self, phone: Phone) -> None:
        async with self._changing:
            await self._release(phone)

    async def follow_hub(self) -> None:
        """The operator may have removed a phone, and after a restart every lease is news."""
        async with self._changing:
            self.told = msgspec.json.decode(await self._ask("/api/leases"), type=Leases)
            for unit in self.phones.keys() - {lease.id for lease in self.told.leases}:
                await self.phones.pop(unit).end()
            for lease in self.told.leases:
                (self.phones.get(lease.id) or self._admit(lease)).lease = lease
            for phone in list(filter(_has_lapsed, self.phones.values())):
                await self._release(phone)
            self._shared.pool.keep_only({phone.pack for phone in self.phones.values()})

    async def keep_following(self) -> None:
        while True:
            await asyncio.sleep(ASK_HUB_EVERY_S)
            with contextlib.suppress(GazeError):  # Each phone shows for itself that the hub is lost.
                await self.follow_hub()

    async def keep_ready_for_rounds(self) -> None:
        """A round's boards are prepared while its class is being seated."""
        ready: WeakSet[Pack] = WeakSet()
        while True:
            await asyncio.sleep(TICK_S)
            seated = {one.pack: one for one in self.phones.values() if one.in_round and one.pack}
            for pack in seated.keys() - set(ready):
                ready.add(pack)
                with contextlib.suppress(GazeError):  # Whoever chooses that target is told.
                    await self._shared.pool.prepare_board(pack, seated[pack].fetch)

    async def keep_time(self, watchdog: Watchdog) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            for phone in self.phones.values():
                phone.tick()
            watchdog.feed(time.monotonic())

    async def close(self) -> None:
        await asyncio.gather(*(phone.end() for phone in self.phones.values()))

    def _unheard_for(self, seconds: float) -> list[Phone]:
        return [phone for phone in self.phones.values() if time.monotonic() - phone.heard_s >= seconds]

    def _admit(self, lease: Lease) -> Phone:
        self.phones[lease.id] = phone = Phone(lease, self._shared)
        return phone

    async def _release(self, phone: Phone) -> None:
        await self._ask("/api/leases/end", WhichLease(phone.lease.id))
        self.phones.pop(phone.lease.id, None)
        await phone.end()

    async def _ask(
        self, path: str, form: LeaseRequest | WhichLease | None = None, language: str = ENGLISH
    ) -> bytes:
        access = self._shared.access
        try:
            async with self._hub.request(
                "GET" if form is None else "POST",
                f"http://{LOOPBACK}:{access.console_port}{path}",
                json=msgspec.to_builtins(form),
                headers={"Authorization": f"Bearer {access.secret}", "Accept-Language": language},
            ) as response:
                if response.ok:
                    return await response.read()
                # The hub's 401 is about this service, and must not pass for a phone's lost seat.
                raise Refusal(
                    503 if response.status == 401 else response.status, (await response.json())["error"]
                )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Refusal(503, phrase("The hub does not answer. Try again in a moment.")) from error


def _has_lapsed(phone: Phone) -> bool:
    """A class may put its tablets away for a lesson, and a new lease would be a new player, with no total."""
    return time.monotonic() - phone.heard_s >= (ROUND_IDLE_S if phone.in_round else LEASE_S)
