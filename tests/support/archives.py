"""Zips whose directory lies about how their members are packed."""

import re


def mislabelled(content):
    """As Deflate64, bzip2 and LZMA, and as locked by a password."""
    for offset, value in ((10, 9), (10, 12), (10, 14), (8, 1)):
        changed = bytearray(content)
        start = int.from_bytes(content[-6:-2], "little")
        for entry in re.finditer(b"PK\x01\x02", content[start:]):
            changed[start + entry.start() + offset] = value
        yield bytes(changed)
