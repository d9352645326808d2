"""The laws of the game: what a ball can be, and how things stand before each one."""
