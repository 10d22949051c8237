"""What the hub keeps on its disk: the database, the pairings, backups and the broker's files."""
