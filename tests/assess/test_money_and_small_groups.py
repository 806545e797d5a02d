"""Sums of money and shares that would mislead, or would tell of one person."""

import numpy as np
import pandas as pd
import pytest
from pages import page_text, printed_table
from support import book, findings, report, results, with_outcome

import reporting

FRAME = book(6000).assign(amount=lambda frame: 1000.0 + frame.index % 9000)
BRIEF = {"length": "brief"}


def millions(amount):
    return f"{amount / 1e6:#.3g} million"


@pytest.mark.parametrize(("code", "count"), [(99999999, 40), (99999999, 1), (-9999, 200)])
def test_a_code_is_no_money(code, count):
    coded = FRAME.assign(amount=FRAME.amount.mask(FRAME.index < count, code))
    found = results(coded, amount="amount", period="opened")
    assert f"come to {millions(FRAME.amount[count:].sum())} by amount" in found["money_sentence"]
    assert str(abs(code)) in findings(found)["placeholder"]["seen"].replace(",", "")


def test_a_large_amount_that_the_config_vouches_for_is_money():
    frame = FRAME.assign(amount=FRAME.amount.mask(FRAME.index < 1, 99999999))
    found = results(frame, amount={"column": "amount", "special": []})
    assert f"{frame.amount.sum() / 1e6:.0f} million" in found["money_sentence"] and "placeholder" not in findings(found)


def test_monthly_snapshots_count_each_loan_once_but_a_customers_loans_all_count():
    loans = FRAME[:1500].assign(loan=range(1500))
    months = pd.concat(loans.assign(opened=day) for day in pd.date_range("2025-01-31", periods=12, freq="ME"))
    keys = {"amount": "amount", "model": {"cluster": "loan"}}
    dated = report(months, period="opened", report=BRIEF, **keys)
    assert f"come to {loans.amount.sum() / 1e6:.2f} million" in dated.results["money_sentence"]
    assert "1,500" in dated.results["money_sentence"]
    assert "No sum is given" in results(months, **keys)["money_sentence"]
    customers = FRAME.assign(loan=FRAME.index % 1500)
    assert millions(FRAME.amount.sum()) in results(customers, period="opened", **keys)["money_sentence"]


def test_each_count_stands_beside_its_own_money():
    keys = {"amount": "amount", "validation": {"date": "opened", "from": "2025-07-01"}, "scorecard": {"cutoff": 510}}
    tested = FRAME[FRAME.opened >= "2025-07-01"]
    cutoff_section = page_text(report(FRAME, **keys).html()).split("Cutoff\n")[-1].split("\n## ")[0]
    assert f"{len(tested):,} cases" in cutoff_section and millions(tested.amount.sum()) in cutoff_section
    assert millions(FRAME.amount.sum()) not in cutoff_section
    brief = report(FRAME, report=BRIEF, **keys)
    assert f"The 6,000 cases come to {millions(FRAME.amount.sum())}" in page_text(brief.html())
    assert brief.results["summary"]["studied"]["rows"] == 6000


def test_a_brief_takes_its_acceptance_from_more_than_two_loans(tmp_path):
    (tmp_path / "model.json").write_text(report(FRAME, scorecard={"cutoff": 510}).model_json, encoding="utf-8")
    later = book(4000, 1)
    frame = pd.concat([later, later[:2].assign(opened=np.datetime64("2026-01-01"))])
    config = {"monitor": {"model": tmp_path / "model.json", "period": "opened"}, "report": BRIEF}
    last_quarter = reporting.score(tmp_path / "model.json", later[later.opened >= "2025-10-01"])
    share = (last_quarter.decision == "accept").mean()
    sentence = f"In 2025-Q4, {share:.1%} of {len(last_quarter)} cases would be accepted."
    assert sentence in page_text(reporting.run(config, frame).html())


def test_a_rate_has_not_fallen_where_the_latest_loans_may_only_be_young():
    frame = FRAME.assign(bad=FRAME.bad.mask((FRAME.opened > "2025-01-01") & (FRAME.index % 2 == 0), 0))
    unsaid = page_text(report(frame, period="opened", report=BRIEF).html())
    assert "has fallen" not in unsaid and "have had less time to show it" in unsaid
    told = results(frame, period="opened", outcome={"column": "bad", "within": "12 months"})
    assert "is steady" in told["trend"]["sentences"][0] or "no clear trend" in told["trend"]["sentences"][0]


def test_a_grade_of_one_case_shows_no_outcome_and_none_can_be_worked_out():
    second_highest = reporting.score(report(FRAME), FRAME).probability.nlargest(2).mean()
    own = report(FRAME, grades={"A": 0.2, "B": 0.4, "C": second_highest, "D": 1})
    grades = own.results["grades"]
    assert grades[-1]["rows"] == 1 and grades[-1]["events"] is None and grades[-1]["jeffreys_p_value"] is None
    assert sum(grade["events"] is None for grade in grades) == 2
    assert printed_table(own.html(), "The master scale")[-1]["Observed"] == "–"


def unequal_book(seed):
    random = np.random.default_rng(seed)
    frame = book(6000, seed).assign(group=random.choice(["many", "few", "handful"], 6000, p=[0.75, 0.247, 0.003]))
    frame["age"] -= 15 * (frame.group == "many") - 40 * (frame.group == "handful")
    return with_outcome(frame, 0.5 - 0.04 * frame.age, random)


def test_harm_to_the_largest_group_is_found():
    frame = unequal_book(0)
    own = report(frame, fairness=["group"])
    accepted = (reporting.score(own, frame).probability < frame.bad.mean()).groupby(frame.group).mean()
    ratios = {group["name"]: group["impact_ratio"] for group in own.results["fairness"]}
    assert ratios["group: many"]["estimate"] == pytest.approx(accepted["many"] / accepted["few"])
    assert "many" in findings(own.results)["adverse_impact"]["seen"]


def test_picking_the_most_accepted_of_many_like_groups_finds_no_harm():
    def has_finding(seed):
        frame = book(1500, seed).assign(group=lambda rows: (rows.index % 12).astype(str))
        return "adverse_impact" in findings(results(frame, fairness=["group"]))

    assert sum(map(has_finding, range(12))) <= 1


def snapshots():
    """Loans leave the book in the month that they default. Some customers have two."""
    loans = FRAME[:1500].assign(loan_id=range(1500), customer=lambda rows: rows.loan_id * 4 // 5)
    last = np.where(loans.bad, loans.loan_id % 11, 11)
    days = pd.date_range("2025-01-31", periods=12, freq="ME")
    months = [
        loans.assign(opened=day, bad=loans.bad * (last == month))[last >= month] for month, day in enumerate(days)
    ]
    return loans, pd.concat(months)


@pytest.mark.parametrize("cluster", [None, "loan_id", "customer"])
def test_snapshots_keep_the_money_of_loans_that_have_left_whatever_the_cluster(cluster):
    loans, months = snapshots()
    sentence = results(months, amount="amount", period="opened", model={"cluster": cluster})["money_sentence"]
    assert f"The 1,500 cases, each at its last date, come to {millions(loans.amount.sum())}" in sentence
    assert f"({loans.amount @ loans.bad / loans.amount.sum():.1%})" in sentence


def test_amounts_beyond_any_loan_are_no_money_however_spelled():
    coded = FRAME.assign(amount=FRAME.amount.mask(FRAME.index < 10, 2147483647))
    assert millions(FRAME.amount[10:].sum()) in results(coded, amount="amount")["money_sentence"]


def test_young_loans_are_kept_out_of_a_separate_validation_file_or_else_doubted(tmp_path):
    later = book(4000, 1).assign(opened=lambda rows: rows.opened + pd.DateOffset(years=1))
    is_young = later.opened > later.opened.max() - pd.DateOffset(years=1)
    later.assign(bad=later.bad * ~is_young).to_csv(tmp_path / "later.csv", index=False)
    keys = {"validation": {"data": tmp_path / "later.csv"}, "period": "opened"}
    assert "or those cases are too young to show it" in results(FRAME, **keys)["headline"]["verdict"]
    told = results(FRAME, outcome={"column": "bad", "within": "12 months"}, **keys)
    assert told["performance"]["validation"]["rows"] == (~is_young).sum()
    undated = results(FRAME, outcome={"column": "bad", "within": "12 months"})
    assert findings(undated)["too_young"]["severity"] == "warning"


def test_a_dozen_loans_do_not_say_how_well_a_model_ranks(tmp_path):
    ranked = FRAME.assign(risk=reporting.score(report(FRAME), FRAME).probability).sort_values("risk")[::500]
    ranked.assign(bad=[0] * 7 + [1, 0, 0, 1, 1]).to_csv(tmp_path / "few.csv", index=False)
    headline = results(FRAME, validation={"data": tmp_path / "few.csv"})["headline"]
    assert "too few were tested to say how well" in headline["verdict"]


def test_harm_is_found_where_the_favoured_groups_are_many_and_small():
    frame = book(10_000).assign(group=lambda rows: np.where(rows.index % 4, "most", (rows.index // 4 % 15).astype(str)))
    frame["age"] -= 15 * (frame.group == "most")
    frame = with_outcome(frame, 0.5 - 0.04 * frame.age, np.random.default_rng(0))
    assert "most" in findings(results(frame, fairness=["group"]))["adverse_impact"]["seen"]
