"""The key that signs tokens. Only the server holds it; actors get the public half."""

from pathlib import Path

from biscuit_auth import KeyPair, PrivateKey

from iris_wot.errors import Unavailable
from iris_wot.home import write_private


class SigningKey:
    """Wraps the key pair, whose private half would print its secret in a `repr`."""

    def __init__(self, pair: KeyPair | None = None) -> None:
        self._pair = pair or KeyPair()

    @classmethod
    def load(cls, path: Path) -> "SigningKey":
        """The key in `path`, made on first use. The file holds `ed25519-private/<hex>`, which names its own format."""
        if not path.exists():
            write_private(path, repr(KeyPair().private_key))
        try:
            return cls(KeyPair.from_private_key(PrivateKey(path.read_text("ascii").strip())))
        except ValueError:
            raise Unavailable(f"{path} holds no key. Restore it, or delete it to have a new one made.") from None

    @property
    def public(self) -> str:
        return repr(self._pair.public_key)

    @property
    def private(self) -> PrivateKey:
        return self._pair.private_key
