"""How a hook starts: its command, the launcher, the interpreter and the copy of the runtime."""
