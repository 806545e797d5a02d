"""A recipe as one commented SELECT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from reporting.core.errors import InputError
from reporting.handover.dialects import Dialect
from reporting.handover.formula import Formula
from reporting.handover.steps import Definition, Input, Recipe, Step, Type

_LONGEST_LINE = 110
_SQLITE_DATE_PARTS = {"YEAR": "%Y", "MONTH": "%m", "DAY": "%d"}
_JSON_TYPES: dict[Type, str] = {
    "number": "DOUBLE",
    "text": "TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    "date": "DATE",
}


def sql_of(recipe: Recipe, dialect: Dialect, table: str) -> str:
    writer = _Writer(dialect, recipe)
    lines = [*map(_comment, recipe.preamble), *writer.query(writer.table(table))]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class _Writer:
    dialect: Dialect
    recipe: Recipe

    def query(self, table: str) -> list[str]:
        reading = Step("The columns that the model reads. Text is trimmed, and in lower case")
        for one in self.recipe.inputs:
            reading.define(one.name, exp.Var(this=self._read(one)), type=one.type)
        steps = [reading, *self.recipe.steps]
        outputs = [
            one._replace(formula=exp.cast(one.formula, "double")) if one.type == "number" else one
            for one in self.recipe.outputs
        ]
        if self.dialect.carrier in ("rowid", "EXCLUDE", "EXCEPT"):
            return self._in_common_tables(steps, outputs, table)
        lines = ["SELECT", "  t.*,", *self._listed(outputs), f"FROM {table} t"]
        for number, step in enumerate(steps, 1):
            lines += [_comment(step.comment), *self._joined(step, f"step_{number}")]
        return lines

    def table(self, name: str) -> str:
        """Dots part a schema from a table."""
        parts = name.split(".")
        if not all(parts) or not name.isprintable():
            raise InputError(f"'{name}' is not a table's name.")
        return ".".join(self._quoted(part) for part in parts)

    def _in_common_tables(self, steps: list[Step], outputs: list[Definition], table: str) -> list[str]:
        is_by_row = self.dialect.carrier == "rowid"
        lines = ["WITH"]
        source = table
        for number, step in enumerate(steps, 1):
            carried = "t.rowid AS w_row" if is_by_row and number == 1 else "t.*"
            # SQLite would otherwise paste each step into every use of it.
            lines += [
                _comment(step.comment),
                f"w_step_{number} AS {'MATERIALIZED ' * is_by_row}(",
                "SELECT",
                f"  {carried},",
            ]
            lines += [*self._listed(step.definitions), f"FROM {source} t", ")," if number < len(steps) else ")"]
            source = f"w_step_{number}"
        if is_by_row:
            return [
                *lines,
                "SELECT",
                "  t.*,",
                *self._listed(outputs),
                f"FROM {table} t LEFT JOIN {source} ON w_row = t.rowid",
            ]
        working = ", ".join(one.name for step in steps for one in step.definitions)
        return [
            *lines,
            "SELECT",
            f"  t.* {self.dialect.carrier} ({working}),",
            *self._listed(outputs),
            f"FROM {source} t",
        ]

    def _joined(self, step: Step, alias: str) -> list[str]:
        if self.dialect.carrier != "json":
            ending = f"{self.dialect.lateral_ending}) {alias}"
            return [f"{self.dialect.carrier} (SELECT", *self._listed(step.definitions), ending]
        # MariaDB has no LATERAL, but a JSON_TABLE may use the tables before it.
        columns = [
            f"  {one.name} {_JSON_TYPES[one.type]} PATH '$[{place}]'" for place, one in enumerate(step.definitions)
        ]
        values = self._listed(step.definitions, "{value}")
        return ["CROSS JOIN JSON_TABLE(JSON_ARRAY(", *values, "), '$' COLUMNS (", ",\n".join(columns), f")) {alias}"]

    def _listed(self, definitions: Sequence[Definition], layout: str = "{value} AS {name}") -> list[str]:
        lines = []
        for place, one in enumerate(definitions, 1):
            lines += [f"  {_comment(one.comment)}"] if one.comment else []
            comma = "," if place < len(definitions) else ""
            lines.append("  " + layout.format(value=self._laid_out(one.formula), name=one.name) + comma)
        return lines

    def _laid_out(self, formula: Formula) -> str:
        """A long CASE has a line for each branch."""
        text = self._text(formula)
        if len(text) <= _LONGEST_LINE or not isinstance(formula, exp.Case):
            return text
        branches = [f"WHEN {self._text(one.this)} THEN {self._text(one.args['true'])}" for one in formula.args["ifs"]]
        branches += [f"ELSE {self._text(otherwise)}"] if (otherwise := formula.args.get("default")) else []
        return "CASE" + "".join(f"\n    {branch}" for branch in branches) + "\n  END"

    def _text(self, formula: Formula) -> str:
        return formula.transform(self._in_own_words).sql(self.dialect.glot, unsupported_level=sqlglot.ErrorLevel.RAISE)

    def _in_own_words(self, node: Formula) -> Formula:
        dialect = self.dialect
        match node:
            case exp.DateStrToDate():
                return exp.Var(this=dialect.date_literal.format(node.this.sql(dialect.glot)))
            case exp.Extract():
                part = node.this.name
                return exp.Var(
                    this=dialect.date_part.format(
                        part=part, code=_SQLITE_DATE_PARTS[part], day=self._text(node.expression)
                    )
                )
            case exp.DateDiff():
                return exp.Var(
                    this=dialect.days_between.format(later=self._text(node.this), earlier=self._text(node.expression))
                )
            case exp.Literal() if node.is_string and dialect.glot == "tsql":
                return exp.National(this=node.name)
        return node

    def _read(self, one: Input) -> str:
        column = f"t.{self._quoted(one.column)}"
        if one.type != "text":
            return (self.dialect.number if one.type == "number" else self.dialect.date).format(column)
        text = self.dialect.exact_text.format(f"LOWER(TRIM({self.dialect.text.format(column)}))")
        for old, new in self.recipe.respellings.items():
            text = f"REPLACE({text}, {self._text(exp.Literal.string(old))}, {self._text(exp.Literal.string(new))})"
        return text

    def _quoted(self, name: str) -> str:
        """Where names made without quotes are kept in upper case, a plain word is taken to be one of those."""
        is_plain = self.dialect.has_upper_case_names and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)
        return exp.to_identifier(name.upper() if is_plain else name, quoted=True).sql(self.dialect.glot)


def _comment(text: str) -> str:
    """On one line, so that no label can end it. A backslash would carry it on to the next in Spark."""
    return "-- " + " ".join("".join(c if c.isprintable() else " " for c in text).split()).rstrip("\\")
