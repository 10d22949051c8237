"""All that the operator can do, apart from HTTP: one object for each job, given only what it needs."""

from hub.console.admin import Admin
from hub.console.backups import Backups
from hub.console.boards import Boards
from hub.console.history import Clock, History
from hub.console.leases import Leasing
from hub.console.names import PlayerNames
from hub.console.support import Health
from hub.console.units import Units
from hub.storage.folder import DataFolder
from hub.storage.phones import PhonesFile


class Jobs:
    def __init__(self, admin: Admin, data: DataFolder, phones: PhonesFile, clock: Clock) -> None:
        self.units = Units(admin, data)
        self.boards = Boards(admin, data)
        self.history = History(admin, data, clock)
        self.leasing = Leasing(admin, data, phones)
        self.names = PlayerNames(admin, data, self.leasing)
        self.backups = Backups(admin, data, phones, self.boards, self.history)
        self.health = Health(admin, data, phones, self.boards)
