"""The phones at the table. The hub keeps their leases, so this service has nothing to lose in a crash."""

import asyncio
import contextlib
import hmac
import logging
import random
import time
from itertools import count

import aiohttp
import msgspec

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.phones import MAX_PHONES, Lease, LeaseEnd, LeaseRequest, Leases
from formats.phrase import phrase
from hub.core.roster import clean_name
from phones.phone import Phone, Shared
from phones.words import phone_words
from system.watchdog import Watchdog
from web.http import Refusal
from web.server import LOOPBACK

log = logging.getLogger(__name__)

TICK_S = 0.1
ASK_HUB_EVERY_S = 1.0
LEASE_S = 900.0  # After the last word from its page.
GONE_S = 30.0  # An open page speaks more often. A newcomer may take such a phone's name, or its place.
_NAME_TAKEN, _TABLE_FULL = 409, 507


class Guests:
    def __init__(self, shared: Shared, hub: aiohttp.ClientSession) -> None:
        self.phones: dict[str, Phone] = {}
        self._shared, self._hub = shared, hub
        self._changing = asyncio.Lock()  # Else a list of leases could be older than a lease just made.
        self._turns = count(random.randrange(MAX_PHONES))

    def seat_of(self, phone: Phone) -> str:
        """What its cookie holds. It opens neither the broker nor the hub."""
        secret, unit = self._shared.access.secret.encode(), phone.lease.id
        return f"{unit}.{hmac.digest(secret, f'seat:{unit}'.encode(), 'sha256').hex()}"

    def phone_at(self, seat: str) -> Phone | None:
        phone = self.phones.get(seat.partition(".")[0])
        return phone if phone and seat.isascii() and hmac.compare_digest(seat, self.seat_of(phone)) else None

    def offer_name(self, language: str) -> str:
        """In turn, so that a class that scans the code together is not offered one name twice."""
        taken = {phone.lease.name for phone in self.phones.values()}
        names = [name.strip() for name in phone_words(language)("phone.names").split(",")]
        free = [name for name in names if name not in taken] or names
        return free[next(self._turns) % len(free)]

    async def join(self, request: LeaseRequest, language: str) -> Phone:
        async with self._changing:
            try:
                answer = await self._ask("/api/leases/new", request, language)
            except Refusal as refusal:
                gone = [phone for phone in self._unheard_for(GONE_S) if not phone.in_room]
                if refusal.status == _NAME_TAKEN:  # Most often by the same player, in another browser.
                    name = clean_name(request.name).casefold()
                    gone = [phone for phone in gone if phone.lease.name.casefold() == name]
                if refusal.status not in (_NAME_TAKEN, _TABLE_FULL) or not gone:
                    raise
                await self._release(min(gone, key=lambda phone: phone.heard_s))
                answer = await self._ask("/api/leases/new", request, language)
            return self._admit(msgspec.json.decode(answer, type=Lease))

    async def leave(self, phone: Phone) -> None:
        async with self._changing:
            await self._release(phone)

    async def follow_hub(self) -> None:
        """The operator may have removed a phone, and after a restart every lease is news."""
        async with self._changing:
            leases = {
                one.id: one for one in msgspec.json.decode(await self._ask("/api/leases"), type=Leases).leases
            }
            for unit in self.phones.keys() - leases.keys():
                await self.phones.pop(unit).end()
            for unit in leases.keys() - self.phones.keys():
                self._admit(leases[unit])
            for phone in self._unheard_for(LEASE_S):
                await self._release(phone)

    async def keep_following(self) -> None:
        while True:
            await asyncio.sleep(ASK_HUB_EVERY_S)
            with contextlib.suppress(GazeError):  # Each phone shows for itself that the hub is lost.
                await self.follow_hub()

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
        await self._ask("/api/leases/end", LeaseEnd(phone.lease.id))
        self.phones.pop(phone.lease.id, None)
        await phone.end()

    async def _ask(
        self, path: str, form: LeaseRequest | LeaseEnd | None = None, language: str = ENGLISH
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
