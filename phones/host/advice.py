"""Whether phones are getting through to this computer, and what to try if they are not."""

import sys

from formats.phones import Reach
from formats.phrase import Phrase, phrase

NO_NETWORK = phrase("This computer is on no network. Join the phones' Wi-Fi.")
_MAY_SLEEP = phrase("Gaze cannot keep this computer awake. Turn off sleep in its power settings.")


def reach(*, reached: bool, on_network: bool, awake: bool, ports: tuple[int, int]) -> Reach:
    return Reach(
        reached=reached and on_network,
        to_try=_to_try(ports) if on_network else [NO_NETWORK],
        warnings=[] if awake else [_MAY_SLEEP],
    )


def _to_try(ports: tuple[int, int]) -> list[Phrase]:
    return [
        phrase("Put the phone on the same Wi-Fi as this computer, with no VPN on either."),
        phrase(
            "On Android, allow “Nearby devices” when the browser asks. If that was refused, allow it in "
            "the phone's settings for the browser."
        ),
        phrase("If the phone says that the Wi-Fi has no internet, choose to stay, or turn off mobile data."),
        _firewall().given(port=ports[0], https_port=ports[1]),
        phrase(
            "School, guest and hotel Wi-Fi often keeps devices apart. Put this computer and the phones on "
            "one phone's hotspot, and scan the new code."
        ),
    ]


def _firewall() -> Phrase:
    if sys.platform == "win32":
        return phrase(
            "In Windows Security, let Gaze or Python through the firewall, on public networks too. "
            "It needs TCP ports {port} and {https_port}."
        )
    return phrase(
        "Let Gaze or Python through this computer's firewall, or TCP ports {port} and {https_port}."
    )
