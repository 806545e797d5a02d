"""A recipe as PMML 4.4: a regression on derived fields."""

from collections.abc import Iterator

from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.version import VERSION
from reporting.handover import formula as f
from reporting.handover.pmml_elements import DATA_TYPES, element
from reporting.handover.pmml_fields import Fields
from reporting.handover.steps import Definition, Recipe
from reporting.render.text import printable

_GATE = "w_gate"


def pmml_of(recipe: Recipe) -> str:
    """The reasons are left out, as PMML has them only for plain scorecards."""
    outputs = recipe.outputs[1:]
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
    wanted = {_GATE, *recipe.terms, *(name for one in outputs for name in _names_in(one))}
    derived = Fields()
    for name, formula, kind, _ in _needed(definitions, wanted):
        derived.define(name, formula, kind)
    model = element(
        "RegressionModel",
        element("MiningSchema", *(element("MiningField", name=one.column) for one in recipe.inputs)),
        element(
            "Output",
            element("OutputField", name="probability", feature="predictedValue", **DATA_TYPES["number"]),
            *(
                element(
                    "OutputField",
                    derived.value(one.formula),
                    name=one.name,
                    feature="transformedValue",
                    **DATA_TYPES[one.type],
                )
                for one in outputs
            ),
        ),
        element(
            "RegressionTable",
            *(element("NumericPredictor", name=name, coefficient="1") for name in (*recipe.terms, _GATE)),
            intercept=repr(recipe.intercept),
        ),
        functionName="regression",
        normalizationMethod="logit",
    )
    fields = [element("DataField", name=one.column, **DATA_TYPES[one.type]) for one in recipe.inputs]
    document = element(
        "PMML",
        element(
            "Header", element("Application", name="oddsreport", version=VERSION), description=" ".join(recipe.preamble)
        ),
        element("DataDictionary", *fields, numberOfFields=str(len(fields))),
        element("TransformationDictionary", *derived.elements),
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
