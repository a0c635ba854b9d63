"""A small French retail bank, simulated month by month from a seed. Rows follow the catalog's order of columns.

Only `Random.random` and plain arithmetic are used, since their results are the same on every Python and platform.
"""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from iris_wot.warehouse.periods import add_months

SEED = 20261144
FIRST_MONTH = date(2023, 12, 1)
MONTHS = 36
#: Large enough that each branch and each sector has `min_cell` borrowers in default at every quarter's end.
SCALE = 3

# The stories, by the month in which each begins.
MARSEILLE_BUILDERS_FAIL = 17  # May 2025
LYON_PUSHES_MORTGAGES = 13  # January 2025
LILLE_LOSES_DEPOSITS = 26  # February 2026

#: Each branch's region, and its size against a small one.
BRANCHES = {
    "Paris": ("Île-de-France", 2.2),
    "Versailles": ("Île-de-France", 1.1),
    "Lyon": ("Auvergne-Rhône-Alpes", 1.6),
    "Grenoble": ("Auvergne-Rhône-Alpes", 1.0),
    "Marseille": ("Provence-Alpes-Côte d'Azur", 1.5),
    "Toulon": ("Provence-Alpes-Côte d'Azur", 1.0),
    "Toulouse": ("Occitanie", 1.3),
    "Montpellier": ("Occitanie", 1.0),
    "Bordeaux": ("Nouvelle-Aquitaine", 1.2),
    "Lille": ("Hauts-de-France", 1.2),
    "Nantes": ("Pays de la Loire", 1.1),
    "Strasbourg": ("Grand Est", 1.1),
    "Rennes": ("Bretagne", 1.0),
    "Rouen": ("Normandie", 1.0),
}
SEGMENTS = {"Retail": 58, "Private banking": 10, "Professional": 17, "SME": 15}
WEALTH = {"Retail": 1.0, "Private banking": 2.6, "Professional": 1.0, "SME": 2.4}
LEGAL_FORMS = {"Professional": "EURL", "SME": "SAS"}
SECTORS = ("Construction", "Services", "Trade", "Manufacturing", "Hospitality", "Agriculture")
HOUSEHOLDS = "Households"


class Product(NamedTuple):
    for_firms: bool
    amount: int
    term: int
    margin: float
    risk: float
    """The chance, each month, that a sound loan misses a payment."""
    loss: float
    """The share of a defaulted balance that is provisioned."""


PRODUCTS = {
    "Mortgage": Product(False, 190_000, 240, 0.006, 0.002, 0.25),
    "Consumer loan": Product(False, 14_000, 48, 0.034, 0.012, 0.70),
    "Auto loan": Product(False, 22_000, 60, 0.024, 0.008, 0.50),
    "Business loan": Product(True, 150_000, 84, 0.016, 0.005, 0.45),
}
#: The share of customers that hold each, and its usual balance.
ACCOUNTS = {"Current account": (1.0, 42_000), "Savings account": (0.25, 110_000), "Term deposit": (0.10, 210_000)}
PAYMENTS = {"Card payment": 70, "Transfer": 1_400, "Direct debit": 190, "Cash withdrawal": 90}

#: A borrower's name is one syllable of each, so that none is a real person's or firm's but by chance.
SYLLABLES = (
    "Al Bel Cor Dar Es Fal Gal Her Is Jor Ker Lan Mer Nor Ol Per Quen Ros Sar Tal Ul Ver Yl",
    "ba bri ca de do fi ga ke la lu ma mo ni pa ro sa ti va zo",
    "bert chon dec fort gnac lan lou mec mond nac quet rac rel roux sac tec vard vez zan",
)

Row = tuple[Any, ...]


class Customer(NamedTuple):
    id: int
    branch: str
    segment: str
    sector: str
    joined: str
    name: str


@dataclass(slots=True)
class Loan:
    id: int
    customer: Customer
    product: Product
    balance: int
    instalment: int
    late: int = 0
    """Payments missed in a row."""
    provision: int = 0


def generate() -> dict[str, list[Row]]:
    bank = _Bank()
    for branch, (_, size) in BRANCHES.items():
        for _ in range(round(85 * SCALE * size)):
            bank.welcome(branch, -1 - bank.below(120))
    for month in range(-18, MONTHS):
        for branch, (_, size) in BRANCHES.items():
            for _ in range(3 * SCALE if month >= 0 and month % 3 == len(branch) % 3 else 0):
                bank.welcome(branch, month)
            bank.lend(branch, size, month)
        bank.service(month)
        if month >= 0:
            bank.hold_deposits(month)
            bank.pay(month)
            bank.budget(month)
    return bank.rows


def _day(month: int, number: int) -> str:
    return str(add_months(FIRST_MONTH, month) + timedelta(days=number - 1))


def _name(number: int, segment: str) -> str:
    """No two customers have the same, since the step shares no factor with the number of names."""
    place, name = number * 2741, ""
    for syllables in map(str.split, SYLLABLES):
        place, at = divmod(place, len(syllables))
        name += syllables[at]
    return f"{name} {LEGAL_FORMS[segment]}" if segment in LEGAL_FORMS else f"Famille {name}"


class _Bank:
    def __init__(self) -> None:
        self.random = Random(SEED).random
        tables = ("branch", "customer", "loan", "loan_month", "account_month", "payment", "budget")
        self.rows: dict[str, list[Row]] = {name: [] for name in tables}
        self.rows["branch"] += [(name, region) for name, (region, _) in BRANCHES.items()]
        self.customers: dict[tuple[str, bool], list[Customer]] = {(b, f): [] for b in BRANCHES for f in (False, True)}
        self.turns = dict.fromkeys(self.customers, 0)
        self.loans: list[Loan] = []
        self.accounts: list[tuple[Customer, str]] = []
        self.balances: list[float] = []

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def around(self, amount: float) -> float:
        """Skewed to the right, as sums of money are."""
        return amount * (0.4 + 2.4 * self.random() * self.random())

    def pick(self, weights: Mapping[str, float]) -> str:
        bounds = list(accumulate(weights.values()))
        return list(weights)[bisect(bounds, self.random() * bounds[-1])]

    def welcome(self, branch: str, month: int) -> None:
        segment = self.pick(SEGMENTS)
        firm = segment in ("Professional", "SME")
        peers = self.customers[branch, firm]
        # Sectors go round in turn, so that each branch has enough of each to be shown.
        builder = branch == "Marseille" and len(peers) % 3 == 1
        sector = HOUSEHOLDS if not firm else SECTORS[0 if builder else len(peers) % len(SECTORS)]
        number = len(self.rows["customer"]) + 1
        customer = Customer(number, branch, segment, sector, _day(month, 1), _name(number, segment))
        peers.append(customer)
        self.rows["customer"].append(customer)
        for account, (share, balance) in ACCOUNTS.items():
            if self.random() < share:
                self.accounts.append((customer, account))
                self.balances.append(self.around(balance * WEALTH[segment]))

    def lend(self, branch: str, size: float, month: int) -> None:
        for name, product in PRODUCTS.items():
            pushed = branch == "Lyon" and name == "Mortgage" and month >= LYON_PUSHES_MORTGAGES
            for _ in range(int(SCALE * size * (2.2 if pushed else 1) + self.random() * 0.9)):
                pool = branch, product.for_firms
                self.turns[pool] += 1
                customer = self.customers[pool][self.turns[pool] % len(self.customers[pool])]
                amount = round(self.around(product.amount * WEALTH[customer.segment]) / 100) * 100
                market = 0.036 - 0.0004 * month if month >= 0 else 0.036 + 0.0013 * month
                rate = round(market + product.margin + 0.004 * self.random(), 4)
                loan = Loan(len(self.rows["loan"]) + 1, customer, product, amount, amount // product.term + 1)
                self.loans.append(loan)
                self.rows["loan"].append((loan.id, customer.id, name, _day(month, 1 + self.below(28)), amount, rate))
                if month < 0:
                    # The book that the bank starts with is old, and has its share of bad loans.
                    loan.balance = int(amount * (0.3 + 0.7 * self.random()))
                    loan.late = 1 + self.below(12) if self.random() < 0.03 else 0

    def budget(self, month: int) -> None:
        """What each branch was to lend. The plan grows by 3% a year, and foresaw only part of Lyon's push."""
        for branch, (_, size) in BRANCHES.items():
            for name, product in PRODUCTS.items():
                pushed = branch == "Lyon" and name == "Mortgage" and month >= LYON_PUSHES_MORTGAGES
                usual = SCALE * size * product.amount * (1.6 if product.for_firms else 1.2) * (1.5 if pushed else 1)
                planned = usual * (100 + 3 * ((month + 11) // 12 - 1)) / 100
                self.rows["budget"].append((_day(month + 1, 0), branch, name, round(planned / 1000) * 1000))

    def service(self, month: int) -> None:
        """One month of repayments, arrears, cures and write-offs."""
        day, random, rows = _day(month + 1, 0), self.random, self.rows["loan_month"]
        stressed = month >= MARSEILLE_BUILDERS_FAIL
        for loan in self.loans:
            product, customer, written_off = loan.product, loan.customer, 0
            builder = customer.branch == "Marseille" and customer.sector == "Construction"
            strained = stressed and builder
            if not loan.late:
                loan.late = random() < (0.11 if strained else product.risk * (1 + builder))
            elif random() < (0.02 if strained or loan.late > 3 else 0.3):
                loan.late = 0
            else:
                loan.late += 1
            if not loan.late:
                loan.balance = max(loan.balance - loan.instalment, 0)
            elif loan.late > 20:
                # The collateral is sold, and what it does not repay is lost.
                written_off, loan.balance = int(loan.balance * product.loss), 0
            days = loan.late * 30 - loan.id % 29 if loan.late else 0
            stage = 3 if days > 90 else 2 if days > 30 or strained or (loan.id + month // 12) % 17 == 0 else 1
            provision = int(loan.balance * product.loss * (0.008, 0.12, 1.0)[stage - 1])
            if month >= 0:
                charge = provision - loan.provision + written_off
                rows.append((day, loan.id, loan.balance, days, stage, provision, written_off, charge))
            loan.provision = provision
        self.loans = [loan for loan in self.loans if loan.balance]

    def hold_deposits(self, month: int) -> None:
        day, random, balances = _day(month + 1, 0), self.random, self.balances
        drift = {"Current account": 0.996, "Savings account": 1.002, "Term deposit": 1.016}
        for number, (customer, account) in enumerate(self.accounts):
            leaving = month >= LILLE_LOSES_DEPOSITS and customer.branch == "Lille"
            balances[number] *= drift[account] + 0.08 * (random() - 0.5) - 0.035 * leaving
            self.rows["account_month"].append((day, number + 1, customer.id, account, int(balances[number])))

    def pay(self, month: int) -> None:
        """Customers leave the counter for their phones."""
        channels = {"Mobile": 14 + 1.2 * month, "Web": 30, "Counter": 40 - 0.8 * month, "ATM": 0}
        days, kinds = [_day(month, number) for number in range(1, 29)], list(PAYMENTS)
        for customers in self.customers.values():
            for _ in range(len(customers) // 6):
                customer, kind = customers[self.below(len(customers))], kinds[self.below(len(kinds))]
                channel = "ATM" if kind == "Cash withdrawal" else self.pick(channels)
                cents = int(self.around(100 * PAYMENTS[kind] * WEALTH[customer.segment]))
                self.rows["payment"].append((days[self.below(28)], customer.id, kind, channel, cents))
