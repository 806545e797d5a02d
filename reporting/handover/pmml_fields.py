"""Formulas as PMML's derived fields.

Engines differ over a function of a missing value: some throw, and some take it as empty text. So only arithmetic is
ever given one.
"""

import re
from xml.dom.minidom import Element

from sqlglot import exp

from reporting.core.errors import InputError
from reporting.handover import formula as f
from reporting.handover.formula import Formula
from reporting.handover.lookups import Lookup, lookup_in
from reporting.handover.pmml_elements import DATA_TYPES, apply, constant, element, with_text
from reporting.handover.steps import Type
from reporting.handover.texts import SPACE_PATTERN

_DEEPEST = 20  # Java's XML parser stops at 100 nested elements.
_ARITHMETIC: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_FUNCTIONS: dict[type, str] = {
    exp.Pow: "pow", exp.Abs: "abs", exp.Sqrt: "sqrt", exp.Exp: "exp",
    exp.Ln: "ln", exp.Trim: "trimBlanks", exp.Length: "stringLength", exp.Greatest: "max", exp.Least: "min",
}  # fmt: skip
# Each comparison, and its opposite.
_COMPARISONS: dict[type, tuple[str, str]] = {
    exp.EQ: ("equal", "notEqual"),
    exp.NEQ: ("notEqual", "equal"),
    exp.LT: ("lessThan", "greaterOrEqual"),
    exp.LTE: ("lessOrEqual", "greaterThan"),
    exp.GT: ("greaterThan", "lessOrEqual"),
    exp.GTE: ("greaterOrEqual", "lessThan"),
    exp.In: ("isIn", "isNotIn"),
}


class Fields:
    def __init__(self) -> None:
        self.elements: list[Element] = []
        self._types: dict[str, Type] = {}
        self._parts: dict[str, Formula] = {}

    def define(self, name: str, formula: Formula, kind: Type) -> None:
        self._add(name, self.value(formula), kind)

    def value(self, node: Formula) -> Element:
        """Every number is a double already, so a cast changes nothing."""
        node = _bare(node)
        match node:
            case exp.Column():
                return element("FieldRef", field=node.name)
            case exp.Null():
                return element("Constant", missing="true")
            case exp.Literal():
                return constant(node.name, "string" if node.is_string else "double")
            case exp.Case():
                return self._case(node)
            case exp.Coalesce():
                *tried, last = node.this, *node.expressions
                return self.value(
                    f.case([(f.negation(f.is_blank(part)), part) for part in map(self._field, tried)], last)
                )
            case exp.Nullif():
                kept = self._field(node.this)
                is_empty = node.expression.is_string and not node.expression.name  # An empty constant is missing.
                tested = f.joined(exp.NEQ, *((f.call(exp.Length, kept), 0) if is_empty else (kept, node.expression)))
                return self.value(f.case([(tested, kept)]))
        if type(node) in _ARITHMETIC:
            sides = (self._shallow(self.value(side), "number") for side in (node.this, node.expression))
            return apply(_ARITHMETIC[type(node)], *sides)
        return self._call(node)

    def _call(self, node: Formula) -> Element:
        parts = list(map(self._field, _operands(node)))
        arguments = list(map(self.value, parts))
        match node:
            case exp.Substring():  # pypmml's own `substring` throws past the end, even in a branch not taken.
                start, length = (int(node.args[key].name) for key in ("start", "length"))
                result = _replacing(arguments[0], rf"(?s)\A.{{0,{start - 1}}}(.{{0,{length}}}).*", "$1")
            case exp.Floor() | exp.Ceil():  # JPMML's own give 32-bit integers, which overflow.
                is_floor = isinstance(node, exp.Floor)
                signed = self.value(parts[0] if is_floor else f.minus(0, parts[0]))
                result = apply("-" if is_floor else "+", *arguments, apply("modulo", signed, constant("1", "double")))
            case exp.Replace():
                old, new = (node.args[key].name for key in ("expression", "replacement"))
                result = _replacing(arguments[0], old, re.sub(r"[\\$]", r"\\\g<0>", new))
            case exp.Anonymous() if node.name == "lowered":
                result = apply("lowercase", *arguments)
            case exp.Anonymous():
                spaces = f"{SPACE_PATTERN}+"
                pattern = f"^{spaces}|{spaces}$" if node.name == "trimmed" else spaces
                result = apply("trimBlanks", _replacing(arguments[0], pattern, " "))
            case _ if type(node) in _FUNCTIONS:
                result = apply(_FUNCTIONS[type(node)], *arguments)
            case _:
                raise InputError(f"The model cannot be exported as PMML, which has nothing like {node.key.upper()}.")
        return self._where_known(parts, result)

    def _case(self, node: exp.Case) -> Element:
        kind = self._type(node)
        branches = node.args["ifs"]
        otherwise = node.args.get("default")
        lookup = lookup_in(node)
        if lookup and len(lookup.rows) > 1 and (otherwise is None or isinstance(otherwise, exp.Literal)):
            branches = lookup.earlier
            chosen = [_table(lookup, otherwise, kind)]
        else:
            chosen = [self.value(otherwise)] if otherwise else []
        for branch in reversed(branches):
            results = (self._shallow(result, kind) for result in (self.value(branch.args["true"]), *chosen))
            chosen = [apply("if", self._test(branch.this, wanted=True), *results)]
        return chosen[0]

    def _test(self, node: Formula, *, wanted: bool) -> Element:
        """Whether the condition is known to be true, or known to be false. A missing answer would stop `if`."""
        match node:
            case exp.Paren():
                return self._test(node.this, wanted=wanted)
            case exp.Not():
                return self._test(node.this, wanted=not wanted)
            case exp.And() | exp.Or():
                function = "and" if isinstance(node, exp.And) == wanted else "or"
                return apply(function, *(self._test(part, wanted=wanted) for part in node.flatten()))
            case exp.Is():
                return apply("isMissing" if wanted else "isNotMissing", self.value(self._field(node.this)))
        parts = [self._field(part) for part in (node.this, *(node.expressions or [node.expression]))]
        if isinstance(node, exp.Like):
            pattern = "".join({"%": ".*", "_": "."}.get(letter, re.escape(letter)) for letter in node.expression.name)
            found = apply("matches", self.value(parts[0]), constant(f"(?s)\\A{pattern}\\z"))
            answer = found if wanted else apply("not", found)
        else:
            answer = apply(_COMPARISONS[type(node)][not wanted], *map(self.value, parts))
        return self._where_known(parts, answer, constant("false", "boolean"))

    def _where_known(self, parts: list[Formula], result: Element, *otherwise: Element) -> Element:
        tests = [apply("isNotMissing", self.value(part)) for part in parts if not isinstance(part, exp.Literal)]
        if not tests:
            return result
        return apply("if", apply("and", *tests) if len(tests) > 1 else tests[0], result, *otherwise)

    def _field(self, node: Formula) -> Formula:
        """A part that is tested and then used gets a name, so that it is written once."""
        bare = _bare(node)
        if isinstance(bare, exp.Column | exp.Literal | exp.Null):
            return node.copy()
        if (key := bare.sql()) not in self._parts:
            self._parts[key] = self._named(self.value(bare), self._type(bare))
        return self._parts[key].copy()

    def _shallow(self, value: Element, kind: Type) -> Element:
        return value if _depth(value) < _DEEPEST else self.value(self._named(value, kind))

    def _named(self, value: Element, kind: Type) -> Formula:
        name = f"w_part_{len(self.elements) + 1}"
        self._add(name, value, kind)
        return exp.column(name)

    def _add(self, name: str, value: Element, kind: Type) -> None:
        self._types[name] = kind
        self.elements.append(element("DerivedField", value, name=name, **DATA_TYPES[kind]))

    def _type(self, node: Formula) -> Type:
        match node:
            case exp.Column():
                return self._types[node.name]
            case exp.Case():
                results = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
                return "text" if any(result and self._type(result) == "text" for result in results) else "number"
            case exp.Paren() | exp.Coalesce() | exp.Nullif():
                return self._type(node.this)
            case exp.Anonymous():
                return "number" if node.name == "number" else "text"
        return "text" if node.is_string or isinstance(node, exp.Replace | exp.Substring | exp.Trim) else "number"


def _bare(node: Formula) -> Formula:
    """PMML declares its inputs' types, so reading one changes nothing either."""
    if isinstance(node, exp.Anonymous) and node.name in DATA_TYPES:
        return node.expressions[0]
    return _bare(node.this) if isinstance(node, exp.Paren | exp.Cast) else node


def _operands(node: Formula) -> list[Formula]:
    """The arguments of a call that may vary."""
    if isinstance(node, exp.Anonymous):
        return node.expressions
    return [node.this, node.expression] if isinstance(node, exp.Pow) else [node.this, *node.expressions]


def _replacing(text: Element, pattern: str, new: str) -> Element:
    return apply("replace", text, constant(pattern), constant(new))


def _table(lookup: Lookup, otherwise: Formula | None, kind: Type) -> Element:
    options = {"dataType": DATA_TYPES[kind]["dataType"]}
    if otherwise is not None:
        options |= {"defaultValue": otherwise.name, "mapMissingTo": otherwise.name}
    if not lookup.is_by_bounds:
        rows = (element("row", with_text("from", key.name), with_text("to", to.name)) for key, to in lookup.rows)
        column = element("FieldColumnPair", field=lookup.subject.name, column="from")
        return element("MapValues", column, element("InlineTable", *rows), outputColumn="to", **options)
    bins = []
    start: dict[str, str] = {}
    for bound, result in lookup.rows:
        interval = element("Interval", closure="closedOpen" if start else "openOpen", **start, rightMargin=bound.name)
        bins.append(element("DiscretizeBin", interval, binValue=result.name))
        start = {"leftMargin": bound.name}
    return element("Discretize", *bins, field=lookup.subject.name, **options)


def _depth(value: Element) -> int:
    return 1 + max((_depth(child) for child in value.childNodes if isinstance(child, Element)), default=0)
