"""One module for each stored format. Only it reads, checks, upgrades and writes that format."""
