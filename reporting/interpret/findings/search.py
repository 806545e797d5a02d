"""Words for what a search left out, or chose in doubt."""

from reporting.core.notice import Code
from reporting.interpret.findings.finding import Finding

SEARCH_NOTICES: dict[Code, Finding] = {
    "left_out_leak": Finding(
        "leakage",
        "warning",
        "“{subject}” all but gives the outcome away, so the search left it out.",
        "Such a column is nearly always recorded after the outcome. Others of its kind may be less plain.",
        "Confirm it by listing it under exclude. If it is known beforehand, list it under predictors.",
    ),
    "left_out_one_outcome": Finding(
        "leakage",
        "warning",
        "A large group in “{subject}” all but lacks one outcome, so the search left that column out.",
        "Those cases may never have been at risk, as declined loans are not. They then distort every rate and effect.",
        "Leave them out with where. If they were at risk, list the column under predictors.",
    ),
    "sampling_weight": Finding(
        "sampling_weight",
        "critical",
        "“{subject}” looks like a sampling weight, and was not applied.",
        "If one outcome was oversampled, every rate and probability here is the sample's, and not the book's.",
        "Add “weights: {column: {subject}, kind: sampling}”. If it is no weight, list it under exclude.",
    ),
    "held_back": Finding(
        "protected_predictor",
        "info",
        "“{subject}” may be a protected attribute, so the search did not consider it.",
        "The law may forbid a decision that rests on it.",
        "To test the model's impact on its groups, list it under fairness. To use it, list it under predictors.",
    ),
    "left_out_related": Finding(
        "column_left_out",
        "warning",
        "“{subject}” could not be searched, though it may well matter.",
        "The model may lack something that matters. The table of candidates gives the reason.",
        "Mend the column, or list it under predictors. If it should stay out, list it under exclude.",
    ),
    "drifting": Finding(
        "drift",
        "warning",
        "The chosen predictor “{subject}” differs between the earlier and the later half of development (PSI"
        " {stand_in}).",
        "If its meaning or its recording changed, its effect is a blend of two.",
        "Find out why it moved, and test the model on the later cases with validation.",
    ),
    "too_good": Finding(
        "dominant_predictor",
        "warning",
        "“{subject}” tells the outcomes apart too well to be likely (AUC {stand_in} by itself).",
        "If it is recorded after the outcome, the model will fail in use.",
        "Confirm that it is known beforehand. If it is not, list it under exclude.",
    ),
    "too_good_pair": Finding(
        "dominant_predictor",
        "warning",
        "“{subject}” and {values} have an AUC of {stand_in} by themselves, which is too good to be likely.",
        "If either is recorded after the outcome, the model will fail in use.",
        "Confirm that both are known beforehand. List any that is not under exclude.",
    ),
    "stray_words": Finding(
        "blank_words",
        "info",
        "“{subject}” has a few cells that are no finite number, which were taken as blank.",
        "The column would otherwise have been lost to the search.",
        "Correct those cells, or keep strays: blank for it, as chosen.yaml does.",
    ),
    "copied_rows": Finding(
        "repeated_cases",
        "warning",
        "Many rows are equal in {values}, and share their outcome. Each such set was taken as one case.",
        "A search would otherwise learn each case from one row, and look good on its others.",
        "Remove any rows that are mere copies. If a column tells the cases apart, name it as cluster under model.",
    ),
}
