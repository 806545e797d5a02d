import re

import pytest
import yaml
from support import SHARED, book, cli, needs_shared

import reporting


def test_init_leaves_out_what_cannot_serve_and_says_why(tmp_path):
    frame = book().assign(
        loan_id=range(7000, 7600),
        currency="EUR",
        comment=[f"rang the customer on day {n}" for n in range(600)],
        written_off=lambda f: f.bad,
        recovered=lambda f: f.bad * f.income,
        **{"odd: name #1": lambda f: f.age % 7},
    )
    frame.to_csv(tmp_path / "book.csv", index=False)
    assert cli("init", "book.csv", "--outcome", "BAD", "--output", "configs/new.yaml", cwd=tmp_path).returncode == 0
    text = (tmp_path / "configs/new.yaml").read_text(encoding="utf-8")
    assert list(yaml.safe_load(text)["predictors"]) == ["income", "age", "region", "owner", "odd: name #1"]
    reasons = {
        "loan_id": "identifier",
        "opened": "date",
        "currency": "constant",
        "comment": "free text",
        "written_off": "copy",
        "recovered": "copy",
    }
    assert all(re.search(f"# {name}: .*{reason}", text) for name, reason in reasons.items())
    assert reporting.run(tmp_path / "configs/new.yaml").results["rows"]["used"] == 600
    assert cli("init", "book.csv", "--outcome", "bad", "--output", "configs/new.yaml", cwd=tmp_path).returncode == 2


OUTCOMES = {
    "admissions": "admit",
    "bank_marketing": "y",
    "bankloan": "default",
    "birth_weight": "low",
    "blood_sugar": "Diabetes",
    "churn": "Churn?",
    "credit_scoring": "Status",
    "endometrial": "HG",
    "fraud": "fraud",
    "heart_latin1": "Doença Card",
    "heloc": "RiskPerformance",
    "hmeq": "BAD",
    "islr_default": "default",
    "lending_club": "loan_status",
    "lung": "wt_catn",
    "personal_loans": "Personal_Loan",
    "taiwan_cards": "default payment next month",
}


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("data/*.[!m]*")), ids=lambda path: path.name)
def test_init_then_run_on_public_data(tmp_path, path):
    text = cli("init", path, "--outcome", OUTCOMES[path.stem.partition("_q")[0]]).stdout
    (tmp_path / "new.yaml").write_text(re.sub(r"# (.*)# REQUIRED", r"\1#", text), encoding="utf-8")
    assert ("REQUIRED" in text) == (path.stem in ("churn", "credit_scoring", "heloc", "lending_club"))
    assert reporting.run(tmp_path / "new.yaml").html()
