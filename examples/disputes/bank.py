"""A stand-in for the bank's card system: a few made-up payments, and refunds in an SQLite file.

Like a real one, it pays each refund that it is sent, unless it has seen that request's idempotency key.
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

from pydantic import BaseModel


class Payment(BaseModel):
    id: str
    customer: str
    merchant: str
    cents: int
    day: date
    country: str = "FR"
    known_device: bool = True


PAYMENTS = {
    payment.id: payment
    for payment in (
        Payment(id="P-1001", customer="Ada Martin", merchant="Café Lumière", cents=4_250, day=date(2026, 3, 2)),
        Payment(id="P-1002", customer="Ada Martin", merchant="Café Lumière", cents=4_250, day=date(2026, 3, 2)),
        Payment(id="P-1003", customer="Ada Martin", merchant="Vélo Direct", cents=31_900, day=date(2026, 3, 9)),
        Payment(
            id="P-1004",
            customer="Ada Martin",
            merchant="Gadget Hub",
            cents=89_900,
            day=date(2026, 3, 11),
            country="SG",
            known_device=False,
        ),
        Payment(id="P-2001", customer="Noah Petit", merchant="Maison Or", cents=740_000, day=date(2026, 3, 5)),
    )
}


def history(customer: str) -> list[Payment]:
    return [payment for payment in PAYMENTS.values() if payment.customer == customer]


def refund(payment: str, cents: int, key: str) -> str:
    """Gives the refund's reference."""
    with closing(_books()) as books, books:
        books.execute("INSERT OR IGNORE INTO refunds (key, payment, cents) VALUES (?, ?, ?)", (key, payment, cents))
        [number] = books.execute("SELECT number FROM refunds WHERE key = ?", (key,)).fetchone()
    return f"R-{number:04}"


def books_file() -> Path:
    return Path(os.environ.get("DISPUTES_BANK") or Path(tempfile.gettempdir(), "iris-disputes-bank.sqlite"))


def _books() -> sqlite3.Connection:
    books = sqlite3.connect(books_file())
    books.execute("CREATE TABLE IF NOT EXISTS refunds (number INTEGER PRIMARY KEY, key UNIQUE, payment, cents)")
    return books
