"""What every layer must spell alike about users. Settings and commands name it, so it must load quickly."""

from enum import StrEnum

#: The user that the home's owner acts as.
OWNER_NAME = "local"


class Right(StrEnum):
    """What no role gives by itself. The web that asks for a right says what it opens."""

    DEALS = "deals"
    """To ask for the deals that are stored in the home."""
