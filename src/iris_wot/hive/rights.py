"""What is granted to a user by name. Apart from `users`, since settings and commands name it and must load quickly."""

from enum import StrEnum


class Right(StrEnum):
    """What no role gives by itself."""

    DEALS = "deals"
    """To ask for the deals that are stored in the home."""
