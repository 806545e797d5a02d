"""Words for what `load`, `encode` and `fit` did to the data."""

from reporting.core.notice import Code, Notice
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding
from reporting.interpret.findings.reading import READING_NOTICES
from reporting.interpret.findings.search import SEARCH_NOTICES
from reporting.interpret.vocabulary import Vocabulary

# These explain other findings, and so come before them.
_SIZES = {"placeholder": 6, "leakage": 50, "rounded_coefficient": 100, "dominant_predictor": 2000}
_WORDING: dict[Code, Finding] = {
    **READING_NOTICES,
    **SEARCH_NOTICES,
    "absent_events": Finding(
        "absent_levels",
        "warning",
        "The events include {values}, but “{subject}” never has such a value.",
        "If it is misspelt, real events are being counted as non-events.",
        "Check the spelling.",
    ),
    "absent_levels": Finding(
        "absent_levels",
        "info",
        "The config names {values} for “{subject}”, but the fitted rows have no such level.",
        "It may be misspelt, or absent from this extract.",
        "Check the spelling.",
    ),
    "against_trend": Finding(
        "against_trend",
        "warning",
        "No cut of “{subject}” follows its trend in this model, so its amount plays no part.",
        "Either it runs the other way, or the other predictors already tell what it does.",
        "Check its trend or expect. Otherwise remove it, or give it cuts of your own and no trend.",
    ),
    "repeated_cases": Finding(
        "repeated_cases",
        "warning",
        "The same cases seem to stand in several rows, so rows that share a value of “{subject}” were taken as a"
        " cluster.",
        "The model would otherwise seem surer, and better at ranking, than it is.",
        "Remove any rows that are mere copies. Under model, confirm the column as cluster, or name another; or write"
        " independent: true.",
    ),
    "repeated_in_a_monitor": Finding(
        "repeated_cases",
        "info",
        "Rows that share a value of “{subject}” tend to share their outcome, and were taken as a cluster.",
        "As separate cases, they would raise false alarms.",
        "If it names one account from period to period, give it as key. To keep rows apart, write independent: true"
        " under model.",
    ),
    "undated_outcomes": Finding(
        "too_young",
        "warning",
        "The outcome takes {stand_in} to show, but the {subject} data have no date to tell each case's age.",
        "Any that are younger would understate the risk.",
        "Name the date column as period.",
    ),
    "rounded_coefficient": Finding(
        "rounded_coefficient",
        "warning",
        "The coefficient of “{subject}” is given only as {either}, which is too few digits for so large a column.",
        "If it was rounded in printing, a typical case's odds may be out by a factor of up to {stand_in}.",
        "Get it again with more digits, from the program's saved estimates and not its printout.",
    ),
    "too_young": Finding(
        "too_young",
        "info",
        "{rows} were not yet {stand_in}, and were left out.",
        "Their outcomes may have yet to show, which would understate the risk.",
        "If outcomes are known to a later date, pass it as --as-of.",
    ),
    "blank_words": Finding(
        "blank_words",
        "info",
        "In “{subject}”, {values} was kept as a level ({cases}).",
        "In a column of text it may be a real value, such as North America.",
        "If it means unknown, list it under data: missing.",
    ),
    "blanks_filled": Finding(
        "blanks_filled",
        "warning",
        "“{subject}” has a value in {rows} where a column that it is derived from is blank.",
        "In SQL, least, greatest and the else of a case turn a blank into a value.",
        "Use cap, or say what a blank should give: case when x is null then null.",
    ),
    "constant": Finding(
        "not_estimable",
        "warning",
        "“{subject}” does not vary in the fitted rows, so it was left out.",
        "The report says nothing about it.",
        "Check the extract, or remove it from the config.",
    ),
    "derived_blanks": Finding(
        "derived_blanks",
        "warning",
        "“{subject}” cannot be worked out in {rows}, and is blank there.",
        "That happens on dividing by zero, or taking the logarithm of zero.",
        "Say what it should be with case or nullif, or remove the rows with where.",
    ),
    "empty_bins": Finding(
        "empty_bins",
        "info",
        "In “{subject}”, the cut at {values} would leave a bin empty, so it was not made.",
        "An empty bin has no odds ratio.",
        "Move or remove the cut.",
    ),
    "far_codes": Finding(
        "placeholder",
        "warning",
        "In {cases}, “{subject}” is {either}, apart from every other value, and was taken as a code.",
        "Each code has an effect of its own. Taken as an amount, it would distort the real effect.",
        "Confirm it by listing the codes under special, or set special: [] if they are real amounts.",
    ),
    "rare_codes": Finding(
        "placeholder",
        "warning",
        "In {cases}, “{subject}” is {either}, which looks like a code for unknown, and was taken as blank.",
        "Taken as an amount, it would swamp the real effect.",
        "List it under data: missing, or set special: [] if it is a real amount.",
    ),
    "odd_dates": Finding(
        "odd_dates",
        "warning",
        "“{subject}” is {either} in {rows}, which were left out.",
        "A date so far from the rest usually stands for unknown, and cannot place a case in time.",
        "Correct those dates, or remove the rows with where.",
    ),
    "pooled": Finding(
        "levels_pooled",
        "info",
        "In “{subject}”, levels with fewer than {stand_in} cases were pooled as (other): {cases} in all.",
        "So few cases give no odds ratio worth stating.",
        "Nothing. To keep a level, name it under order or levels; to keep all, set pool: 1.",
    ),
    "strays": Finding(
        "levels_pooled",
        "info",
        "In “{subject}”, {cases} had a level too rare to stand alone, and counted as “{stand_in}”.",
        "So few cases give no odds ratio worth stating. Scoring gives such a case no probability.",
        "Nothing. To keep a level, name it under order or levels; to keep all, set pool: 1.",
    ),
    "too_rare": Finding(
        "not_estimable",
        "warning",
        "“{subject}” has fewer than two levels that are not rare, so it was left out.",
        "The report says nothing about it.",
        "Remove it from the config, or set pool: 1 to keep rare levels.",
    ),
    "redundant_where_recorded": Finding(
        "not_estimable",
        "warning",
        "“{subject}” is fully determined by {values} wherever all are recorded, so it was left out.",
        "Only the filled blanks would have told their effects apart.",
        "Remove one of them from the config.",
    ),
    "unmatched_text": Finding(
        "unmatched_text",
        "warning",
        "An expression compares “{subject}” with {values}, which matches none of its values.",
        "If it is misspelt, or the extract now spells it another way, rows are being filtered or coded wrongly.",
        "Check it against the data.",
    ),
    "unwatched": Finding(
        "absent_columns",
        "warning",
        "“{subject}” does not vary in the baseline, so it is not watched.",
        "Drift in it would go unseen.",
        "Name a baseline in which it varies, or remove it from predictors.",
    ),
    "unseen_blanks": Finding(
        "unseen_level",
        "warning",
        "In {cases}, “{subject}” is blank, as it never was in development.",
        "They were scored at its median or most frequent level, which may not reflect their risk.",
        "Check the extract, or refit on data that have such blanks.",
    ),
    "unseen_codes": Finding(
        "unseen_level",
        "warning",
        "In {cases}, “{subject}” has a code that development lacked.",
        "They were scored as blanks, which may not reflect their risk.",
        "Refit on data that have it.",
    ),
    "unseen_rare_level": Finding(
        "unseen_level",
        "warning",
        "In {cases}, “{subject}” has a rare level that development lacked.",
        "They were scored as “{stand_in}”, which may not reflect their risk.",
        "Map the level with groups, or refit on data that have it.",
    ),
    "fewer_knots": Finding(
        "fewer_knots",
        "info",
        "The spline for “{subject}” has {stand_in} knots, fewer than were asked for.",
        "Many cases share one value, so some knots fell together.",
        "Nothing, or use bins.",
    ),
    "no_logarithm": Finding(
        "no_logarithm",
        "warning",
        "In {cases}, “{subject}” is zero or negative, and so has no logarithm.",
        "They were scored at the lowest value in development.",
        "Check those values, or set a lower cap.",
    ),
    "redundant": Finding(
        "not_estimable",
        "warning",
        "“{subject}” is fully determined by {values}, so it was left out.",
        "Its effect cannot be told apart, and is included in theirs.",
        "Remove one of them from the config.",
    ),
    "unseen_level": Finding(
        "unseen_level",
        "warning",
        "In {cases}, “{subject}” has a level that development lacked: {values}.",
        "They were scored as “{stand_in}”, which may not reflect their risk.",
        "Map the level with groups, or refit on data that have it.",
    ),
}


def from_notice(notice: Notice, words: Vocabulary) -> Finding:
    wording = _WORDING[notice.code]
    facts = {
        "subject": notice.subject,
        "values": formats.listed([f"“{value}”" for value in notice.values]),
        "either": formats.listed(
            [value.replace("-", "−") if value.startswith("-") else value for value in notice.values], 6, "or"
        ),
        "stand_in": notice.stand_in,
        "rows": formats.counted(notice.rows, "rows"),
        "cases": words.cases_of(notice.rows) + (f" of the {notice.sample} sample" if notice.sample else ""),
    }
    seen = wording.seen.format(**facts)
    why = wording.why.format(**facts)
    return Finding(
        wording.code,
        wording.severity,
        seen,
        why,
        wording.action.replace("{subject}", notice.subject),
        size=_SIZES.get(wording.code, 0.5),
        subject=notice.subject,
    )
