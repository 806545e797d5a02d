"""Amounts, months, flags and expressions, however they are spelled."""

import pytest
from babel.dates import format_date
from support import book, effect, figures, refusal, results

import reporting

FRAME = book(300)
DATED = {"validation": {"date": "opened", "from": "2025-06-01"}}


@pytest.mark.parametrize(
    ("dress", "zero"), [(" $  {:,} ", " $ -   "), ("{} €", "- €"), ("Rs. {:,}", "Rs 0"), ("Rs.{:,}/-", "Rs. -")]
)
def test_money(dress, zero):
    frame = FRAME.assign(income=FRAME.income.astype(int).where(FRAME.index % 7 > 0, 0))
    dressed = frame.assign(income=[dress.format(amount) if amount else zero for amount in frame.income])
    assert figures(results(dressed)) == pytest.approx(figures(results(frame)))


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        *((language, "d MMM y") for language in ("de", "fr", "es", "it", "nl", "pl", "sv", "el")),
        *((language, "d. MMMM y") for language in ("fi", "cs", "da", "de_AT")),
        ("pt", "d 'de' MMMM 'de' y"),
        ("it", "dd-MMM-yy"),
        ("hu", "y. MMM d"),
    ],
)
def test_month_names(language, pattern):
    spelled = FRAME.assign(opened=[format_date(day, pattern, language) for day in FRAME.opened])
    keys = {"derive": {"when": "month(opened) * 31 + day(opened)"}, "predictors": ["when"]}
    assert figures(results(spelled, **keys)) == pytest.approx(figures(results(FRAME, **keys)))


@pytest.mark.parametrize("names", [("Pro 13", "Pro 14"), ("Market 2024", "Decline 2024")])
def test_names_that_begin_like_months_are_levels(names):
    frame = FRAME.assign(plan=[names[age % 2] for age in FRAME.age])
    assert {results(frame, predictors=["plan"])["effects"][0][side] for side in ("from", "to")} == set(names)


FLAGS = ["N Y", "f t", "Nein Ja", "non oui", "no sí", "Não Sim", "N S", "FALSCH WAHR", ".00 1.00", "0.000 1.000"]


@pytest.mark.parametrize("flag", [*FLAGS, "0E-10 1.0000000000", "0.000e+00 1.000e+00"])
def test_flags_as_outcome_and_predictor(tmp_path, flag):
    no, yes = flag.split()
    keys = {"outcome": "bad", "predictors": ["age", "owner"]}
    spelled = FRAME.assign(bad=FRAME.bad.map({0: no, 1: yes}), owner=FRAME.owner.map({"no": no, "yes": yes}))
    fitted = reporting.run(keys, data=spelled)
    assert figures(fitted.results) == pytest.approx(figures(results(FRAME, **keys)))
    (tmp_path / "model.json").write_text(fitted.model_json, encoding="utf-8")
    scores = reporting.score(tmp_path / "model.json", spelled).probability
    assert scores.mean() == pytest.approx(FRAME.bad.mean())
    if yes.isalpha():
        assert list(reporting.score(tmp_path / "model.json", FRAME).probability) == list(scores)


@pytest.mark.parametrize("pair", [("M", "F"), ("N", "T"), ("ja", "non")])
def test_words_of_different_flags_are_no_flag(pair):
    assert "which value" in refusal(FRAME.assign(bad=[pair[bad] for bad in FRAME.bad]))


@pytest.mark.parametrize(
    "condition",
    [
        "ends_with(region, 'ÜD')",
        "region ~ 'Ü'",
        "not region !~ '^S\\S+$'",
        "region similar to 'S.D'",
        "regexp_matches(region, '^S', 'c')",
        "regexp_extract(region, '(Ü)D', 1) = 'Ü'",
        "regexp_replace(region, 'S.', 'x') = 'XD' and length(region) = 3",
        "replace(region, 'ÜD', '\\1.') = 's\\1.'",
        "replace(replace(region, '', 'x'), 'D', upper(region)) = 'süsüd'",
        "split_part(region, 'Ü', 2) = 'D'",
        "trim(region, 'sD') = 'ü'",
        "trim(leading 's' from region) = 'üd'",
        *(
            f"coalesce({undefined}, -1) = -1"
            for undefined in (
                "z / z",
                "1 / z",
                "1 % z",
                "ln(z)",
                "log(z)",
                "sqrt(z - 1)",
                "(z - 1) ** 0.5",
                "pow(z, -1)",
            )
        ),
    ],
)
def test_expressions_ignore_case_and_leave_the_undefined_blank(condition):
    frame = FRAME.assign(z=(FRAME.region != "Süd") * 2.0)
    assert results(frame, predictors=["age"], where=condition)["rows"]["used"] == (FRAME.region == "Süd").sum()


def test_derived_text_keeps_its_case():
    found = results(FRAME, derive={"area": "replace(region, 'WEST', 'Far West')"}, predictors=["area"])
    assert effect(found, "area", "Far West")["from"] == "North"


def test_a_stray_letter_is_not_a_flag(tmp_path):
    spelled = FRAME.assign(bad=FRAME.bad.map({0: "N", 1: "Y"}), owner=FRAME.owner.str[0])
    (tmp_path / "model.json").write_text(
        reporting.run({"outcome": "bad", "predictors": ["owner"]}, data=spelled).model_json
    )
    assert reporting.score(tmp_path / "model.json", spelled.assign(owner=["t", *spelled.owner[1:]])).notes.notna()[0]
    spelled.assign(bad=["T", *spelled.bad[1:]]).to_csv(tmp_path / "later.csv")
    assert "'T'" in refusal(spelled, predictors=["owner"], validation={"data": tmp_path / "later.csv"})
