"""The unit's radio, on bleak."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from bleak import BleakClient, BleakScanner
from bleak.backends.device import BLEDevice
from bleak.backends.scanner import AdvertisementData
from bleak.exc import BleakError
from dbus_fast import DBusFastError

from device.ble.radio import Central, GattLink, LinkLost
from formats.pairing.wire import CHARACTERISTIC_UUID, SERVICE_UUID, NoBluetooth
from system.bluez import ADAPTER, Adapter, powered_adapter

SCAN_S = 3.0  # Two of the 1.28 s between advertisements that a hub may be left with.
CONNECT_S = 15.0
_PIECE_S = 10.0
# OSError covers TimeoutError. bleak asserts that it still has its bus when a link drops during a call.
_FAILURES = (BleakError, DBusFastError, OSError, EOFError, AssertionError)


@contextlib.asynccontextmanager
async def bluez_central(adapter_name: str | None = None) -> AsyncIterator[Central]:
    async with powered_adapter(adapter_name) as adapter:
        yield _Central(adapter)


class _Central:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._hubs: dict[str, BLEDevice] = {}

    async def find_hubs(self) -> list[str]:
        heard = sorted(await self._scan([SERVICE_UUID]), key=lambda found: -found[1].rssi)
        self._hubs = {device.address: device for device, _ in heard}
        return list(self._hubs)

    async def survey(self) -> str:
        return f"{self._adapter.name}, {len(await self._scan([]))} heard"

    @contextlib.asynccontextmanager
    async def connect(self, address: str) -> AsyncIterator[GattLink]:
        hub = self._hubs[address]
        client = BleakClient(
            hub, services=[SERVICE_UUID], timeout=CONNECT_S, bluez={"adapter": self._adapter.name}
        )
        try:
            async with _over_the_link(2 * CONNECT_S):
                await client.connect()
            yield _Connection(client)
        finally:
            with contextlib.suppress(LinkLost):
                async with _over_the_link(CONNECT_S):
                    await client.disconnect()
            # BlueZ would remember the hub's services, which move each time that its window opens.
            with contextlib.suppress(NoBluetooth):
                await self._adapter.call(ADAPTER, "RemoveDevice", "o", hub.details["path"])

    async def _scan(self, services: list[str]) -> list[tuple[BLEDevice, AdvertisementData]]:
        try:
            async with asyncio.timeout(SCAN_S + CONNECT_S):
                heard = await BleakScanner.discover(
                    SCAN_S, return_adv=True, service_uuids=services, bluez={"adapter": self._adapter.name}
                )
        except _FAILURES as error:
            raise NoBluetooth(f"the adapter cannot scan: {str(error) or 'no answer'}") from error
        return list(heard.values())


class _Connection:
    def __init__(self, client: BleakClient) -> None:
        self._client = client

    async def write(self, piece: bytes) -> None:
        async with _over_the_link(_PIECE_S):
            await self._client.write_gatt_char(CHARACTERISTIC_UUID, piece, response=True)

    async def read(self) -> bytes:
        async with _over_the_link(_PIECE_S):
            return bytes(await self._client.read_gatt_char(CHARACTERISTIC_UUID))


@contextlib.asynccontextmanager
async def _over_the_link(limit_s: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(limit_s):
            yield
    except _FAILURES as error:
        raise LinkLost(str(error) or type(error).__name__) from error
