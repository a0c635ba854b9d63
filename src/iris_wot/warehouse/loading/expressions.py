"""Catalog expressions. SQL is written anew from the parsed parts that are allowed here, so nothing else gets by."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import sqlglot
from sqlglot import exp

from iris_wot.errors import Invalid, unknown
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.layout import SCALE

Kind = Literal["text", "number", "date", "boolean", "null"]
Route = tuple[str, ...]

MAX_CHARS = 2000
MAX_SQL_CHARS = 30_000

_KINDS: dict[str, Kind] = {
    "text": "text",
    "integer": "number",
    "decimal": "number",
    "date": "date",
    "boolean": "boolean",
}
_COMPARISONS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "!=", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_ARITHMETIC: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Mod: "%"}
_DATE = "makeDate32(toInt64({0}), toInt64({1}), toInt64({2}))"
#: By name: the kinds of its arguments, the kind of its result, and its SQL.
_FUNCTIONS: dict[str, tuple[tuple[Kind, ...], Kind, str]] = {
    "abs": (("number",), "number", "abs({})"),
    "floor": (("number",), "number", "floor({})"),
    "round": (("number", "number"), "number", "round({}, toInt8({}))"),
    "lower": (("text",), "text", "lowerUTF8({})"),
    "upper": (("text",), "text", "upperUTF8({})"),
    "substring": (("text", "number", "number"), "text", "substringUTF8({}, toInt64({}), toInt64({}))"),
    "year": (("date",), "number", "toYear({})"),
    "month": (("date",), "number", "toMonth({})"),
    "month_end": (("date",), "date", "(addMonths(makeDate32(toYear({0}), toMonth({0}), 1), 1) - 1)"),
    # makeDate32 would turn a day that does not exist into another one.
    "make_date": (
        ("number",) * 3,
        "date",
        f"if(toYYYYMMDD({_DATE}) = {{0}} * 10000 + {{1}} * 100 + {{2}}, {_DATE}, NULL)",
    ),
}
_ALLOWED = (
    "columns, literals, + - * / %, ||, comparisons, AND, OR, NOT, IN, BETWEEN, LIKE, IS NULL, CASE, "
    f"if, coalesce, nullif, {', '.join(_FUNCTIONS)}"
)


@dataclass(frozen=True)
class Term:
    sql: str
    kind: Kind


def alias(route: Route) -> str:
    return quoted("__".join(("row", *route)))


def exact(sql: str) -> str:
    """Arithmetic is done in the widest decimals, since ClickHouse does not notice when narrower ones overflow."""
    return f"toDecimal256({sql}, {SCALE})"


@dataclass
class Compiler:
    """Compiles expressions over one table, and remembers the routes of references that they followed."""

    tables: Mapping[str, Table]
    table: str
    routes: set[Route] = field(default_factory=set)

    def compile(self, text: str, kind: Kind | None = None) -> Term:
        if len(text) > MAX_CHARS:
            raise Invalid(f"The expression is over the limit of {MAX_CHARS:,} characters.")
        try:
            if re.fullmatch(r"[a-z]\w*(\.[a-z]\w*)*", text) and text not in ("true", "false", "null"):
                term = self._column(text.split("."))  # which may be one of SQL's keywords
            elif len(parsed := sqlglot.parse(text)) == 1 and parsed[0] is not None:
                term = self._term(parsed[0])
            else:
                raise Invalid("Write exactly one expression.")
        except (sqlglot.errors.SqlglotError, RecursionError) as error:
            raise Invalid(f"{text[:80]!r} is not a SQL expression that can be read.") from error
        if term.kind == "null" or kind not in (None, term.kind):
            raise Invalid(f"{text[:80]!r} is of type {term.kind}, where {kind or 'a value'} is needed.")
        return term

    def _column(self, path: list[str]) -> Term:
        *route, name = path
        table = self.table
        for depth, step in enumerate(route, 1):
            references = self.tables[table].references
            if step not in references:
                raise Invalid(unknown(f"reference of {table}", step, references))
            if (table := references[step].table) not in self.tables:
                raise Invalid(unknown("table", table, self.tables))
            self.routes.add(tuple(route[:depth]))
        columns = self.tables[table].columns
        if name not in columns:
            raise Invalid(unknown(f"column of {table}", name, columns))
        return Term(f"{alias(tuple(route))}.{quoted(name)}", _KINDS[columns[name].type])

    def _term(self, node: exp.Expr) -> Term:
        term = self._operator(node) or self._choice(node) or self._function(node) or self._leaf(node)
        if len(term.sql) > MAX_SQL_CHARS:
            raise Invalid("The expression is nested too deeply. Simplify it.")
        return term

    def _of(self, kind: Kind, node: exp.Expr) -> str:
        term = self._term(node)
        if term.kind not in (kind, "null"):
            raise Invalid(f"{node.sql()[:80]} is of type {term.kind}, where {kind} is needed.")
        return term.sql

    def _alike(self, *nodes: exp.Expr) -> tuple[list[str], Kind]:
        terms = [self._term(node) for node in nodes]
        kinds = sorted({term.kind for term in terms} - {"null"})
        if len(kinds) > 1:
            hint = " Write a date as DATE '2024-12-31'." if "date" in kinds else ""
            raise Invalid(f"{' and '.join(kinds)} are mixed in {(nodes[0].parent or nodes[0]).sql()[:80]}.{hint}")
        return [term.sql for term in terms], kinds[0] if kinds else "null"

    def _operator(self, node: exp.Expr) -> Term | None:
        if type(node) in _ARITHMETIC:
            sign = _ARITHMETIC[type(node)]
            left, right = (exact(self._of("number", side)) for side in (node.this, node.expression))
            right = f"nullIf({right}, 0)" if sign in "/%" else right
            return Term(f"({left} {sign} {right})", "number")
        if type(node) in _COMPARISONS:
            (left, right), _ = self._alike(node.this, node.expression)
            return Term(f"({left} {_COMPARISONS[type(node)]} {right})", "boolean")
        match node:
            case exp.Paren():
                return self._term(node.this)
            case exp.Neg():
                return Term(f"negate({self._of('number', node.this)})", "number")
            case exp.DPipe():
                return Term(f"concat({self._term(node.this).sql}, {self._term(node.expression).sql})", "text")
            case exp.And() | exp.Or():
                sql = f"{self._of('boolean', node.this)} {node.key.upper()} {self._of('boolean', node.expression)}"
            case exp.Not():
                sql = f"NOT {self._of('boolean', node.this)}"
            case exp.In() if node.expressions:
                (left, *options), _ = self._alike(node.this, *node.expressions)
                sql = " OR ".join(f"{left} = {option}" for option in options)
            case exp.Between() if not node.args.get("symmetric"):
                sql = "{} BETWEEN {} AND {}".format(*self._alike(node.this, node.args["low"], node.args["high"])[0])
            case exp.Like():
                sql = f"{self._of('text', node.this)} LIKE {self._of('text', node.expression)}"
            case exp.Is() if isinstance(node.expression, exp.Null):
                sql = f"{self._term(node.this).sql} IS NULL"
            case _:
                return None
        return Term(f"(NOT ({sql}))" if node.args.get("negate") else f"({sql})", "boolean")

    def _choice(self, node: exp.Expr) -> Term | None:
        match node:
            case exp.If():
                # Unlike SQL's own, an unknown condition gives no value: a missing fact must not pick a side.
                test = self._of("boolean", node.this)
                (yes, no), kind = self._alike(node.args["true"], node.args.get("false") or exp.Null())
                return Term(f"multiIf({test} IS NULL, NULL, {test}, {yes}, {no})", kind)
            case exp.Case():
                arms = node.args["ifs"]
                tests = [self._of("boolean", node.this.eq(arm.this) if node.this else arm.this) for arm in arms]
                results, kind = self._alike(*(arm.args["true"] for arm in arms), node.args.get("default") or exp.Null())
                pairs = ", ".join(f"{test}, {result}" for test, result in zip(tests, results, strict=False))
                return Term(f"multiIf({pairs}, {results[-1]})", kind)
            case exp.Coalesce() | exp.Nullif():
                arguments, kind = self._alike(*node.iter_expressions())
                return Term(f"{'nullIf' if isinstance(node, exp.Nullif) else 'coalesce'}({', '.join(arguments)})", kind)
        return None

    def _function(self, node: exp.Expr) -> Term | None:
        name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
        if not isinstance(node, exp.Func) or name not in _FUNCTIONS:
            return None
        kinds, result, template = _FUNCTIONS[name]
        arguments = node.expressions if isinstance(node, exp.Anonymous) else list(node.iter_expressions())
        if len(arguments) != len(kinds):
            raise Invalid(f"Write {name}({', '.join(kinds)}).")
        return Term(template.format(*map(self._of, kinds, arguments)), result)

    def _leaf(self, node: exp.Expr) -> Term:
        match node:
            case exp.Column() | exp.Dot() if all(
                isinstance(p, exp.Column | exp.Dot | exp.Identifier) for p in node.walk()
            ):
                return self._column([part.name for part in node.parts])
            case exp.Literal() if node.is_string:
                return Term("'{}'".format(node.name.replace("\\", "\\\\").replace("'", "\\'")), "text")
            case exp.Literal() if re.fullmatch(r"\d{1,18}", node.name):
                return Term(node.name, "number")
            case exp.Literal() if re.fullmatch(rf"\d{{0,18}}\.\d{{1,{SCALE}}}", node.name):
                return Term(exact(f"'0{node.name}'"), "number")
            case exp.Boolean():
                return Term(str(node.this).lower(), "boolean")
            case exp.Null():
                return Term("NULL", "null")
            case exp.Cast() if node.to.is_type("date") and node.this.is_string:
                try:
                    return Term(f"toDate32('{date.fromisoformat(node.this.name)}')", "date")
                except ValueError as error:
                    raise Invalid("Write a date as DATE '2024-12-31'.") from error
        raise Invalid(f"{node.sql()[:80]} is not allowed in an expression. Allowed: {_ALLOWED}.")
