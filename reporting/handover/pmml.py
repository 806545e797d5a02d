"""A recipe as PMML 4.4: a regression on derived fields."""

import re
from collections.abc import Iterator
from xml.dom.minidom import Document, Element

from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.version import VERSION
from reporting.handover import formula as f
from reporting.handover.formula import Formula
from reporting.handover.steps import Definition, Input, Recipe, Type
from reporting.render.text import printable

_DATA_TYPES: dict[Type, dict[str, str]] = {
    "number": {"optype": "continuous", "dataType": "double"},
    "text": {"optype": "categorical", "dataType": "string"},
}
_FUNCTIONS: dict[type, str] = {
    exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Pow: "pow", exp.Abs: "abs", exp.Floor: "floor",
    exp.Ceil: "ceil", exp.Sqrt: "sqrt", exp.Exp: "exp", exp.Ln: "ln", exp.Trim: "trimBlanks",
    exp.Length: "stringLength",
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
_GATE = "w_gate"
_FACTORY = Document()


def pmml_of(recipe: Recipe) -> str:
    """The reasons are left out, as PMML has them only for plain scorecards."""
    outputs = [one for one in recipe.outputs[1:] if not one.name.startswith("reason_")]
    if dates := [one.column for one in recipe.inputs if one.type == "date"]:
        raise InputError(
            f"The model cannot be exported as PMML: it derives from the date '{dates[0]}'. Make that column in the"
            " data, or export SQL."
        )
    if taken := [one.column for one in recipe.inputs if one.column in ("probability", *(own.name for own in outputs))]:
        raise InputError(
            f"The model cannot be exported as PMML: its column '{taken[0]}' has the name of an output. Rename it."
        )
    # A regression has no result if any of its predictors is missing.
    gate = Definition(_GATE, f.case([(recipe.is_scored, 0)]), "number", "")
    definitions = [*(one for step in recipe.steps for one in step.definitions), gate]
    needed = _needed(definitions, {_GATE, *recipe.terms, *(name for one in outputs for name in _names_in(one))})
    model = _element(
        "RegressionModel",
        _element("MiningSchema", *(_element("MiningField", name=one.column) for one in recipe.inputs)),
        _element(
            "Output",
            _element("OutputField", name="probability", feature="predictedValue", **_DATA_TYPES["number"]),
            *(
                _element(
                    "OutputField",
                    _value(one.formula),
                    name=one.name,
                    feature="transformedValue",
                    **_DATA_TYPES[one.type],
                )
                for one in outputs
            ),
        ),
        _element(
            "RegressionTable",
            *(_element("NumericPredictor", name=name, coefficient="1") for name in (*recipe.terms, _GATE)),
            intercept=repr(recipe.intercept),
        ),
        functionName="regression",
        normalizationMethod="logit",
    )
    fields = [_element("DataField", name=one.column, **_DATA_TYPES[one.type]) for one in recipe.inputs]
    document = _element(
        "PMML",
        _element(
            "Header", _element("Application", name="oddsreport", version=VERSION), description=" ".join(recipe.preamble)
        ),
        _element("DataDictionary", *fields, numberOfFields=str(len(fields))),
        _element(
            "TransformationDictionary",
            *(_derived(one.name, one.type, _read(one, recipe)) for one in recipe.inputs),
            *(_derived(one.name, one.type, _value(one.formula)) for one in needed),
        ),
        model,
        xmlns="http://www.dmg.org/PMML-4_4",
        version="4.4",
    )
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + printable(document.toprettyxml(" "))


def _names_in(definition: Definition) -> Iterator[str]:
    return (column.name for column in definition.formula.find_all(exp.Column))


def _needed(definitions: list[Definition], names: set[str]) -> list[Definition]:
    for one in reversed(definitions):
        if one.name in names:
            names = names | set(_names_in(one))
    return [one for one in definitions if one.name in names]


def _read(one: Input, recipe: Recipe) -> Element:
    if one.type == "number":
        return _element("FieldRef", field=one.column)
    text = _apply("lowercase", _apply("trimBlanks", _element("FieldRef", field=one.column)))
    for old, new in recipe.respellings.items():
        text = _apply("replace", text, _constant(old, "string"), _constant(new, "string"))
    return _if_known(exp.column(one.column), text)


def _if_known(argument: Formula, result: Element) -> Element:
    """Some engines take a missing text as an empty one."""
    return _apply("if", _apply("isNotMissing", _value(argument)), result)


def _value(node: Formula) -> Element:
    """Every number is a double already, so a cast changes nothing."""
    match node:
        case exp.Paren() | exp.Cast():
            return _value(node.this)
        case exp.Column():
            return _element("FieldRef", field=node.name)
        case exp.Null():
            return _element("Constant", missing="true")
        case exp.Literal():
            return _constant(node.name, "string" if node.is_string else "double")
        case exp.Case():
            chosen = [_value(node.args["default"])] if node.args.get("default") else []
            for branch in reversed(node.args["ifs"]):
                chosen = [_apply("if", _test(branch.this, wanted=True), _value(branch.args["true"]), *chosen)]
            return chosen[0]
        case exp.Substring():
            places = (_constant(node.args[key].name, "integer") for key in ("start", "length"))
            return _if_known(node.this, _apply("substring", _value(node.this), *places))
        case exp.Replace():
            texts = (_value(node.args[key]) for key in ("this", "expression", "replacement"))
            return _if_known(node.this, _apply("replace", *texts))
        case exp.Trim() | exp.Length():
            return _if_known(node.this, _apply(_FUNCTIONS[type(node)], _value(node.this)))
    if type(node) not in _FUNCTIONS:
        raise InputError(f"The model cannot be exported as PMML, which has nothing like {node.key.upper()}.")
    return _apply(_FUNCTIONS[type(node)], *map(_value, filter(None, (node.this, node.expression))))


def _test(node: Formula, *, wanted: bool) -> Element:
    """Whether the condition is known to be true, or known to be false. A missing answer would stop `if`."""
    match node:
        case exp.Paren():
            return _test(node.this, wanted=wanted)
        case exp.Not():
            return _test(node.this, wanted=not wanted)
        case exp.And() | exp.Or():
            function = "and" if isinstance(node, exp.And) == wanted else "or"
            return _apply(function, *(_test(part, wanted=wanted) for part in node.flatten()))
        case exp.Is():
            return _apply("isMissing" if wanted else "isNotMissing", _value(node.this))
        case exp.Like():
            pattern = "".join({"%": ".*", "_": "."}.get(letter, re.escape(letter)) for letter in node.expression.name)
            found = _apply("matches", _value(node.this), _constant(f"^{pattern}$", "string"))
            return _where_known([node.this], found if wanted else _apply("not", found))
    parts = [node.this, *(node.expressions or [node.expression])]
    # An empty constant is a missing one, so a letter is then put before every side.
    has_empty = any(part.is_string and not part.name for part in parts)
    sides = map(_prefixed if has_empty else _value, parts)
    return _where_known(parts, _apply(_COMPARISONS[type(node)][not wanted], *sides))


def _prefixed(node: Formula) -> Element:
    if node.is_string:
        return _constant(f"x{node.name}", "string")
    return _apply("concat", _constant("x", "string"), _value(node))


def _where_known(parts: list[Formula], test: Element) -> Element:
    for part in (part for part in parts if not isinstance(part, exp.Literal)):
        test = _apply("if", _apply("isNotMissing", _value(part)), test, _constant("false", "boolean"))
    return test


def _derived(name: str, kind: Type, value: Element) -> Element:
    return _element("DerivedField", value, name=name, **_DATA_TYPES[kind])


def _constant(text: str, data_type: str) -> Element:
    constant = _element("Constant", dataType=data_type)
    # pypmml drops whatever comes before an escaped character.
    needs_cdata = re.search('[&<>"]', text) and "]]>" not in text
    constant.appendChild(_FACTORY.createCDATASection(text) if needs_cdata else _FACTORY.createTextNode(text))
    return constant


def _apply(function: str, *arguments: Element) -> Element:
    return _element("Apply", *arguments, function=function)


def _element(tag: str, /, *children: Element, **attributes: str) -> Element:
    element = _FACTORY.createElement(tag)
    for name, value in attributes.items():
        element.setAttribute(name, value)
    for child in children:
        element.appendChild(child)
    return element
