"""The Ed25519 key that signs a home's bundles. It signs nothing else."""

from typing import NoReturn

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from iris_wot.errors import Invalid, Unavailable
from iris_wot.home import Home, write_private
from iris_wot.locks import lock

_PREFIX = "ed25519/"


def signing_key(home: Home) -> Ed25519PrivateKey:
    """Made on first use, and kept as PKCS #8."""
    path = home.keys / "bundles.pem"
    if not path.exists():
        home.keys.mkdir(mode=0o700, exist_ok=True)
        # The server and `iris key` may both get here first, and must end with one key.
        with lock(home.keys / "making.lock", seconds=30) or _busy(home):
            if not path.exists():
                form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
                write_private(path, Ed25519PrivateKey.generate().private_bytes(*form).decode())
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise Unavailable(f"{path} holds no Ed25519 key. Restore it from a backup.")
    return key


def spell(key: Ed25519PublicKey) -> str:
    return _PREFIX + key.public_bytes_raw().hex()


def public_key(written: str) -> Ed25519PublicKey:
    try:
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(written.strip().lower().removeprefix(_PREFIX)))
    except ValueError:
        raise Invalid("That is no public key. Give the line that `iris key` prints: ed25519/ and 64 digits.") from None


def _busy(home: Home) -> NoReturn:
    raise Unavailable(f"Another process has been making a key in {home.keys} for too long.")
