"""The error that players see."""


class RefereeError(Exception):
    """Something a player can put right. The message is shown as it is, with no traceback."""
