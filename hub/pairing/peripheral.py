"""The hub's radio: one advertisement and one GATT service, exported to BlueZ with dbus-fast.

The objects are those of BlueZ's org.bluez.LEAdvertisement, GattService and GattCharacteristic manuals.
"""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from dbus_fast import DBusError, PropertyAccess
from dbus_fast.annotations import (
    DBusBool,
    DBusBytes,
    DBusDict,
    DBusObjectPath,
    DBusSignature,
    DBusStr,
    DBusUInt32,
)
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

from formats.pairing.wire import CHARACTERISTIC_UUID, SERVICE_UUID, NoBluetooth
from hub.pairing.radio import Characteristic, Check
from system.bluez import ADAPTER, Adapter, powered_adapter

_Strings = Annotated[list[str], DBusSignature("as")]

_GATT = "org.bluez.GattManager1"
_ADVERTISING = "org.bluez.LEAdvertisingManager1"
_APPLICATION = "/gaze/pairing"
_SERVICE = f"{_APPLICATION}/service"
_ADVERTISEMENT = "/gaze/advertisement"


@contextlib.asynccontextmanager
async def bluez_peripheral(
    characteristic: Characteristic, adapter_name: str | None = None
) -> AsyncIterator[Check]:
    async with powered_adapter(adapter_name) as adapter:

        async def check() -> None:
            if not await adapter.get(ADAPTER, "Powered"):
                raise NoBluetooth("the adapter was switched off or blocked")
            if not await adapter.get(_ADVERTISING, "ActiveInstances"):
                raise NoBluetooth("BlueZ has stopped advertising")

        adapter.bus.export(_SERVICE, _Service())
        adapter.bus.export(f"{_SERVICE}/characteristic", _Characteristic(characteristic))
        adapter.bus.export(_ADVERTISEMENT, _Advertisement())
        async with (
            _registered(adapter, _GATT, "Application", _APPLICATION),
            _registered(adapter, _ADVERTISING, "Advertisement", _ADVERTISEMENT),
        ):
            yield check


@contextlib.asynccontextmanager
async def _registered(adapter: Adapter, manager: str, what: str, path: str) -> AsyncIterator[None]:
    try:
        await adapter.call(manager, f"Register{what}", "oa{sv}", path, {})
    except NoBluetooth as error:
        raise NoBluetooth(f"its kernel or adapter cannot advertise ({error})") from error
    try:
        yield
    finally:
        with contextlib.suppress(NoBluetooth):
            await adapter.call(manager, f"Unregister{what}", "o", path)


class _Advertisement(ServiceInterface):
    """Flags and the service's UUID: 21 of the 31 bytes that Bluetooth 4 allows."""

    def __init__(self) -> None:
        super().__init__("org.bluez.LEAdvertisement1")

    @dbus_property(PropertyAccess.READ, "Type")
    def kind(self) -> DBusStr:
        return "peripheral"

    @dbus_property(PropertyAccess.READ, "ServiceUUIDs")
    def services(self) -> _Strings:
        return [SERVICE_UUID]

    @dbus_property(PropertyAccess.READ, "Discoverable")
    def discoverable(self) -> DBusBool:
        # BlueZ then also sets "BR/EDR not supported", without which a unit may try classic Bluetooth.
        return True

    @dbus_property(PropertyAccess.READ, "MinInterval")
    def min_interval_ms(self) -> DBusUInt32:
        # Linux's own 1280 ms makes connecting take seconds. Older BlueZ ignores these two.
        return 100

    @dbus_property(PropertyAccess.READ, "MaxInterval")
    def max_interval_ms(self) -> DBusUInt32:
        return 150

    @dbus_method("Release")
    def release(self) -> None:
        """BlueZ has dropped the advertisement, which the next check finds."""


class _Service(ServiceInterface):
    def __init__(self) -> None:
        super().__init__("org.bluez.GattService1")

    @dbus_property(PropertyAccess.READ, "UUID")
    def uuid(self) -> DBusStr:
        return SERVICE_UUID

    @dbus_property(PropertyAccess.READ, "Primary")
    def primary(self) -> DBusBool:
        return True


class _Characteristic(ServiceInterface):
    def __init__(self, characteristic: Characteristic) -> None:
        super().__init__("org.bluez.GattCharacteristic1")
        self._characteristic = characteristic

    @dbus_property(PropertyAccess.READ, "UUID")
    def uuid(self) -> DBusStr:
        return CHARACTERISTIC_UUID

    @dbus_property(PropertyAccess.READ, "Service")
    def service(self) -> DBusObjectPath:
        return _SERVICE

    @dbus_property(PropertyAccess.READ, "Flags")
    def flags(self) -> _Strings:
        return ["read", "write"]

    @dbus_method("ReadValue")
    def read(self, options: DBusDict) -> DBusBytes:
        return self._characteristic.read(_peer(options))

    @dbus_method("WriteValue")
    def write(self, value: DBusBytes, options: DBusDict) -> None:
        self._characteristic.write(_peer(options), bytes(value))


def _peer(options: DBusDict) -> str:
    if "offset" in options and options["offset"].value:
        raise DBusError("org.bluez.Error.InvalidOffset", "A piece fits one packet.")
    return str(options["device"].value)
