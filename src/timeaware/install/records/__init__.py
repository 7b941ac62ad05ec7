"""What setup remembers: receipts, markers, backups and the folders that it made."""
