"""Refusing a Pi that cannot run the matcher.

On the first Pi Zero, the TFLite runtime dies of an illegal instruction with no message. So this module loads
no native library, and is called before any is.
"""

import platform

from device.faults import Code, Fault


def require_supported_cpu() -> None:
    machine = platform.machine()
    if machine.startswith("armv6"):
        raise Fault(Code.WRONG_BOARD, f"this is an {machine} Pi, such as the first Zero or Zero W")
