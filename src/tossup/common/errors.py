"""The errors that tossup raises on purpose."""


class TossupError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


class InputError(TossupError, ValueError):
    """A value or a file that cannot be used as it is."""
