"""The Bluetooth adapter through BlueZ, as hub and unit both use it: on for pairing, then as it was.

Raspberry Pi OS can boot with the adapter blocked, and BlueZ then says only "Failed", so the block is
looked up and named. Only the real radios import this module.
"""

import asyncio
import contextlib
import logging
import struct
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from dbus_fast import BusType, DBusError, DBusFastError, Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from formats.pairing.wire import NoBluetooth

log = logging.getLogger(__name__)

ADAPTER = "org.bluez.Adapter1"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_CALL_S = 15.0
_POWER_TRIES = 10  # BlueZ is busy for a moment after an unblock.
_POWER_PAUSE_S = 0.3

_SYSFS = Path("/sys/class/bluetooth")
_RFKILL = Path("/dev/rfkill")
_RFKILL_EVENT = struct.Struct("=IBBBB")  # Index, type, operation, soft, hard: see linux/rfkill.h.
_RFKILL_TYPE_BLUETOOTH = _RFKILL_OP_CHANGE = 2


class Adapter:
    def __init__(self, bus: MessageBus, path: str) -> None:
        self.bus = bus
        self.path = path
        self.name = path.rpartition("/")[2]

    async def call(self, interface: str, member: str, signature: str = "", *arguments: Any) -> list[Any]:
        """Raises `NoBluetooth`."""
        return await _call(self.bus, self.path, interface, member, signature, *arguments)

    async def get(self, interface: str, name: str) -> Any:
        return (await self.call(_PROPERTIES, "Get", "ss", interface, name))[0].value

    async def set_power(self, on: bool) -> None:
        await self.call(_PROPERTIES, "Set", "ssv", ADAPTER, "Powered", Variant("b", on))


@contextlib.asynccontextmanager
async def powered_adapter(name: str | None = None) -> AsyncIterator[Adapter]:
    """The adapter of that name, or the first. Raises `NoBluetooth`, with the cause."""
    async with _system_bus() as bus:
        adapter = await _find(bus, name)
        was_on = await adapter.get(ADAPTER, "Powered")
        try:
            if not was_on:
                unblock(_SYSFS / adapter.name, _RFKILL)
                await _power_on(adapter)
            yield adapter
        finally:
            if not was_on:
                with contextlib.suppress(NoBluetooth):
                    await adapter.set_power(False)


def unblock(adapter_folder: Path, rfkill_device: Path) -> None:
    for switch in adapter_folder.glob("rfkill*"):
        try:
            if int((switch / "hard").read_bytes()):
                raise NoBluetooth("the adapter is blocked by a hardware switch")
            if int((switch / "soft").read_bytes()):
                index = int((switch / "index").read_bytes())
                with rfkill_device.open("r+b", buffering=0) as device:
                    device.write(_RFKILL_EVENT.pack(index, _RFKILL_TYPE_BLUETOOTH, _RFKILL_OP_CHANGE, 0, 0))
                log.info("Unblocked %s", adapter_folder.name)
        except OSError as error:
            raise NoBluetooth("the adapter is blocked: restart, or run rfkill unblock bluetooth") from error


@contextlib.asynccontextmanager
async def _system_bus() -> AsyncIterator[MessageBus]:
    with contextlib.ExitStack() as stack:
        try:
            bus = MessageBus(bus_type=BusType.SYSTEM)
            stack.callback(bus.disconnect)  # Also after a failure, which leaves its socket open.
            async with asyncio.timeout(_CALL_S):
                await bus.connect()
        except (OSError, EOFError, DBusFastError) as error:
            raise NoBluetooth("the system's D-Bus cannot be reached") from error
        yield bus


async def _find(bus: MessageBus, name: str | None) -> Adapter:
    try:
        (objects,) = await _call(bus, "/", "org.freedesktop.DBus.ObjectManager", "GetManagedObjects")
    except NoBluetooth as error:
        # systemd does not start BlueZ on a machine without an adapter.
        raise NoBluetooth("there is no adapter, or the bluetooth service is not running") from error
    for path in sorted(objects):
        if ADAPTER in objects[path] and name in (None, path.rpartition("/")[2]):
            return Adapter(bus, path)
    raise NoBluetooth(f"there is no adapter {name or ''}".strip())


async def _power_on(adapter: Adapter) -> None:
    for tries_left in reversed(range(_POWER_TRIES)):
        try:
            await adapter.set_power(True)
            return
        except NoBluetooth as error:
            if not tries_left:
                raise NoBluetooth(f"the adapter does not power on: {error}") from error
            await asyncio.sleep(_POWER_PAUSE_S)


async def _call(
    bus: MessageBus, path: str, interface: str, member: str, signature: str = "", *arguments: Any
) -> list[Any]:
    message = Message("org.bluez", path, interface, member, signature=signature, body=list(arguments))
    try:
        async with asyncio.timeout(_CALL_S):
            reply = await bus.call(message)
    except (OSError, EOFError, DBusError, DBusFastError) as error:
        raise NoBluetooth(f"BlueZ does not answer {member}") from error
    if reply.message_type is MessageType.ERROR:
        raise NoBluetooth(f"BlueZ says {(reply.body and reply.body[0]) or reply.error_name}")
    return list(reply.body)
