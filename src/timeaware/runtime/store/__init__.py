"""Everything that the hook reads from the disk or writes to it."""
