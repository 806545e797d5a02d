"""A recipe as one commented SELECT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from reporting.core.errors import InputError
from reporting.handover.dialects import Dialect
from reporting.handover.formula import Formula
from reporting.handover.lookups import lookup_in
from reporting.handover.rankings import RANKED
from reporting.handover.steps import SOURCE, Definition, Recipe, Step, Type
from reporting.model.reasons import REASONS

_LONGEST_LINE = 120
_LONG_LOOKUP = 20  # With more rows than this, what is looked up is named once.
_RANKING = "The reasons: the predictors that add most beyond their average"
_SQLITE_DATE_PARTS = {"YEAR": "%Y", "MONTH": "%m", "DAY": "%d"}
_JSON_TYPES: dict[Type, str] = {
    "number": "DOUBLE",
    "text": "TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    "date": "DATE",
}


def sql_of(recipe: Recipe, dialect: Dialect, table: str) -> str:
    """With no empty line, at which SQL*Plus would end the statement."""
    writer = _Writer(dialect, recipe)
    lines = [*map(_comment, recipe.preamble), *writer.query(writer.table(table))]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class _Writer:
    dialect: Dialect
    recipe: Recipe

    def query(self, table: str) -> list[str]:
        steps = list(self.recipe.steps)
        outputs = [*self.recipe.outputs, *map(self._reason, range(1, REASONS + 1))]
        ranked = self._ranked()
        if not self.dialect.ranking.is_table:
            steps.append(Step(_RANKING, [Definition(RANKED, exp.Var(this=ranked), "text", "")]))
        if self.dialect.carrier in ("rowid", "EXCLUDE", "EXCEPT"):
            return self._in_common_tables(steps, outputs, table)
        lines = ["SELECT t.*,", *self._listed(outputs, casts=True), f"FROM {table} t"]
        for number, step in enumerate(steps, 1):
            lines += [_comment(step.comment), *self._joined(step, f"step_{number}")]
        if self.dialect.ranking.is_table:
            lines += [_comment(_RANKING), f"{self.dialect.carrier} {ranked} {RANKED}"]
        return lines

    def table(self, name: str) -> str:
        """Dots part a schema from a table."""
        parts = name.split(".")
        if not all(parts) or not name.isprintable():
            raise InputError(f"'{name}' is not a table's name.")
        return ".".join(self._quoted(part) for part in parts)

    def _ranked(self) -> str:
        ranking = self.dialect.ranking
        rows = (
            ranking.row.format(adds=self._text(adds), place=place, reason=self._text(reason))
            for place, (adds, reason) in enumerate(self.recipe.candidates, 1)
        )
        return f"{ranking.opening}\n    " + f"{ranking.separator}\n    ".join(rows) + f"\n  {ranking.closing}"

    def _reason(self, rank: int) -> Definition:
        reason: Formula = exp.cast(exp.Null(), "varchar(1)")
        if rank <= len(self.recipe.candidates):
            picked = self.dialect.ranking.pick.format(rank=rank, offset=rank - 1)
            reason = exp.Var(this=f"CASE WHEN {self._text(self.recipe.is_scored)} THEN {picked} END")
        return Definition(f"reason_{rank}", reason, "text", "")

    def _in_common_tables(self, steps: list[Step], outputs: list[Definition], table: str) -> list[str]:
        is_by_row = self.dialect.carrier == "rowid"
        lines = ["WITH"]
        source = table
        for number, step in enumerate(steps, 1):
            carried = "t.rowid AS w_row" if is_by_row and number == 1 else "t.*"
            # SQLite would otherwise paste each step into every use of it.
            lines += [_comment(step.comment), f"w_step_{number} AS {'MATERIALIZED ' * is_by_row}(SELECT {carried},"]
            lines += [*self._listed(step.definitions), f"FROM {source} t){',' * (number < len(steps))}"]
            source = f"w_step_{number}"
        added = self._listed(outputs, casts=True)
        if is_by_row:
            return [*lines, "SELECT t.*,", *added, f"FROM {table} t LEFT JOIN {source} ON w_row = t.rowid"]
        working = ", ".join(definition.name for step in steps for definition in step.definitions)
        return [*lines, _wrapped(f"SELECT t.* {self.dialect.carrier} ({working}),", "    "), *added, f"FROM {source} t"]

    def _joined(self, step: Step, alias: str) -> list[str]:
        if self.dialect.carrier != "json":
            ending = f"{self.dialect.lateral_ending}) {alias}"
            return [f"{self.dialect.carrier} (SELECT", *self._listed(step.definitions), ending]
        # MariaDB has no LATERAL, but a JSON_TABLE may use the tables before it.
        columns = ", ".join(
            f"{name} {'JSON' if name == RANKED else _JSON_TYPES[kind]} PATH '$.{name}'"
            for name, _, kind, _ in step.definitions
        )
        values = self._listed(step.definitions, "'{name}', {value}")
        return ["CROSS JOIN JSON_TABLE(JSON_OBJECT(", *values, _wrapped(f"), '$' COLUMNS ({columns})) {alias}", "  ")]

    def _listed(
        self, definitions: Sequence[Definition], layout: str = "{value} AS {name}", *, casts: bool = False
    ) -> list[str]:
        lines = []
        for place, (name, formula, kind, comment) in enumerate(definitions, 1):
            lines += [f"  {_comment(comment)}"] if comment else []
            value = self._laid_out(formula, "  ", len(name))
            if casts and kind == "number":
                value = f"CAST({value} AS {self.dialect.double})"
            lines.append("  " + layout.format(value=value, name=name) + "," * (place < len(definitions)))
        return lines

    def _laid_out(self, formula: Formula, indent: str, taken: int = 0) -> str:
        """A long CASE has a line for each branch."""
        text = self._text(formula)
        if isinstance(formula, exp.Var) or len(indent) + taken + len(text) <= _LONGEST_LINE:
            return text
        inner = indent + "  "
        if not isinstance(formula, exp.Case):
            return _wrapped(text, inner)
        formula = _shortened(formula)
        lines = [f"CASE {self._text(formula.this)}" if formula.this else "CASE"]
        for branch in formula.args["ifs"]:
            test = _wrapped(self._text(branch.this), inner + "  ")
            lines.append(f"{inner}WHEN {test} THEN {self._laid_out(branch.args['true'], inner)}")
        if otherwise := formula.args.get("default"):
            lines.append(f"{inner}ELSE {self._laid_out(otherwise, inner)}")
        return "\n".join([*lines, f"{indent}END"])

    def _text(self, formula: Formula) -> str:
        if isinstance(formula, exp.Var):
            return formula.name
        return formula.transform(self._in_own_words).sql(self.dialect.glot, unsupported_level=sqlglot.ErrorLevel.RAISE)

    def _in_own_words(self, node: Formula) -> Formula:
        dialect = self.dialect
        match node:
            case exp.Column() if node.table:
                text = f"{SOURCE}.{self._quoted(node.name)}"
            case exp.Anonymous():
                text = dialect.template(node.name).replace("{}", self._text(node.expressions[0]))
            case exp.Cast() if node.to.is_type("double"):
                text = f"CAST({self._text(node.this)} AS {dialect.double})"
            case exp.Exp():
                text = dialect.exponential.format(self._text(node.this))
            case exp.DateStrToDate():
                text = dialect.date_literal.format(node.this.sql(dialect.glot))
            case exp.Extract():
                part = node.this.name
                text = dialect.date_part.format(
                    part=part, code=_SQLITE_DATE_PARTS[part], day=self._text(node.expression)
                )
            case exp.DateDiff():
                text = dialect.days_between.format(later=self._text(node.this), earlier=self._text(node.expression))
            case exp.Literal() if node.is_string and dialect.glot == "tsql":
                return exp.National(this=node.name)
            case exp.Case() if (shortened := _shortened(node)) is not node:
                text = self._text(shortened)
            case _:
                return node
        return exp.Var(this=text)

    def _quoted(self, name: str) -> str:
        """Where names made without quotes are kept in upper case, a plain word is taken to be one of those."""
        is_plain = self.dialect.has_upper_case_names and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)
        return exp.to_identifier(name.upper() if is_plain else name, quoted=True).sql(self.dialect.glot)


def _shortened(case: exp.Case) -> exp.Case:
    lookup = None if case.this else lookup_in(case)
    if not lookup or lookup.is_by_bounds or len(lookup.rows) <= _LONG_LOOKUP:
        return case
    rows = [exp.If(this=key.copy(), true=result.copy()) for key, result in lookup.rows]
    otherwise = case.args.get("default")
    table = exp.Case(this=lookup.subject.copy(), ifs=rows, default=otherwise and otherwise.copy())
    return exp.Case(ifs=[branch.copy() for branch in lookup.earlier], default=table) if lookup.earlier else table


def _wrapped(text: str, indent: str) -> str:
    """Breaks lines after a comma or before an operator, but never inside quotes."""
    if "\\'" in text or "\\`" in text or "]]" in text:  # Dialects differ over whether that ends the quotes.
        return text
    pieces = re.findall(
        r"""(?:'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|.)+?(?:,(?= )|(?= (?:\+|OR|AND|THEN) )|\Z)""", text, re.S
    )
    lines = [""]
    for piece in pieces:
        if lines[-1] and len(indent) + len(lines[-1]) + len(piece) > _LONGEST_LINE:
            lines.append(piece.lstrip(" "))
        else:
            lines[-1] += piece
    return f"\n{indent}".join(lines)


def _comment(text: str) -> str:
    """On one line, so that no label can end it. A backslash would carry it on to the next in Spark."""
    return "-- " + " ".join("".join(c if c.isprintable() else " " for c in text).split()).rstrip("\\")
