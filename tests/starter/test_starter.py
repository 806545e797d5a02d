import re

import numpy as np
import pytest
import yaml
from support import SHARED, book, cli, effect, needs_shared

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
        "written_off": "gives the outcome away",
        "recovered": "gives the outcome away",
    }
    assert all(re.search(f"# {name}: .*{reason}", text) for name, reason in reasons.items())
    assert reporting.run(tmp_path / "configs/new.yaml").results["rows"]["used"] == 600
    assert cli("init", "book.csv", "--outcome", "bad", "--output", "configs/new.yaml", cwd=tmp_path).returncode == 2


def test_init_drops_account_numbers_and_keeps_bands(tmp_path):
    random = np.random.default_rng(0)
    frame = book().assign(
        konto=random.integers(10**8, 10**10, 600),
        rupiah=random.integers(1000, 9000, 600) * 10**6,
        children=random.choice(["0", "1", "2", "3+"], 600, p=[0.4, 0.2, 0.2, 0.2]),
        note=[row if row % 9 else f"see file {row}" for row in range(600)],
    )
    frame.to_csv(tmp_path / "book.csv", index=False)
    (tmp_path / "new.yaml").write_text(text := cli("init", tmp_path / "book.csv", "--outcome", "bad").stdout, "utf-8")
    assert re.search("# konto: .*identifier", text) and re.search("# note: .*should hold numbers", text)
    assert list(yaml.safe_load(text)["predictors"])[-2:] == ["rupiah", "children"]
    assert effect(reporting.run(tmp_path / "new.yaml").results, "children", "3+")


def test_init_on_a_file_with_no_header(tmp_path):
    book().to_csv(tmp_path / "book.data", index=False, header=False, sep=" ")
    refused = cli("init", "book.data", "--outcome", "bad", cwd=tmp_path)
    assert refused.returncode == 2 and "6 columns" in refused.stderr and "North" not in refused.stderr
    names = ["income, gross", *book().columns[1:]]
    (tmp_path / "data.yaml").write_text(f"data: {{path: book.data, separator: space, columns: {names}, missing: [20]}}")
    cli("init", "data.yaml", "--outcome", "bad", "--output", "new.yaml", cwd=tmp_path)
    data = yaml.safe_load((tmp_path / "new.yaml").read_text(encoding="utf-8"))["data"]
    assert data["columns"] == names and data["missing"] == [20]
    assert reporting.run(tmp_path / "new.yaml").results["rows"]["read"] == 600


OUTCOMES = {
    "admissions": "admit",
    "auto_loans.csv": "bad",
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
    "transactions.csv": "TX_FRAUD",
}
WITH_OUTCOMES = [path for path in sorted(SHARED.glob("data/*")) if path.stem.partition("_q")[0] in OUTCOMES]


@needs_shared
@pytest.mark.parametrize("path", WITH_OUTCOMES, ids=lambda path: path.name)
def test_init_then_run_on_public_data(tmp_path, path):
    text = cli("init", path, "--outcome", OUTCOMES[path.stem.partition("_q")[0]]).stdout
    (tmp_path / "new.yaml").write_text(re.sub(r"# (.*)# REQUIRED", r"\1#", text), encoding="utf-8")
    assert ("REQUIRED" in text) == (path.stem in ("churn", "credit_scoring", "heloc", "lending_club"))
    assert reporting.run(tmp_path / "new.yaml").html()
