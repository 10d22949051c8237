"""`python -m images.card setup|network|status|clock|update|battery-off`"""

import argparse
import socket
import sys

from formats.errors import GazeError
from images.card import clock, network, setup, status
from images.card.system import Card


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m images.card")
    parser.add_argument("step", choices=("setup", "network", "status", "clock", "update", "battery-off"))
    card = Card()
    try:
        match parser.parse_args().step:
            case "setup":
                socket.sethostname(setup.prepare(card))
            case "network":
                network.apply(card)
            case "status":
                status.watch(card)
            case "clock":
                clock.set_fitted(card)
            case "update":
                from images.card.update import service

                service.run(card)
            case "battery-off":
                from device.drivers.machine import PiSugar3

                PiSugar3().cut_output()
    except GazeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
