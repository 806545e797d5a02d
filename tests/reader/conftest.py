"""The reports that the tests of this folder read. Their data are the synthetic loans in config/data."""

import shutil

import pytest
from support import ROOT

import reporting

AS_OF = "2026-01-15"
# What config/loans.yaml leaves untried.
SHAPED = """
data: data/synthetic_loans.csv
derive: {pay: 'case when score % 37 = 0 then null when score % 41 = 0 then -9999 else income end'}
where: amount >= 2000
outcome: {column: status, event: Defaulted, label: default}
cases: loans
predictors:
  score: {per: 20, at: [620, 720]}
  pay: {unit: $, cap: [null, 150000]}
  amount: {spline: 3}
  late_payments: {bins: [1, 2]}
  housing: {reference: own}
  purpose: {groups: {personal: [car, home]}}
interactions: [[housing, score]]
model: {confidence: 0.9}
challengers:
  With region: {add: [region]}
  Without the score: {drop: [score]}
segment_by: region
report: {wording: odds}
"""


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("reader")
    shutil.copytree(ROOT / "config", root / "config")
    (root / "config/shaped.yaml").write_text(SHAPED, encoding="utf-8")
    return root


@pytest.fixture(scope="package")
def loans(folder):
    return reporting.run(folder / "config/loans.yaml", output=folder / "output", formats="json", as_of=AS_OF)


@pytest.fixture(scope="package")
def shaped(folder):
    return reporting.run(folder / "config/shaped.yaml", as_of=AS_OF)


@pytest.fixture(scope="package")
def monitor(folder, loans):
    return reporting.run(folder / "config/monitor/loans_2025.yaml", as_of=AS_OF)
