"""The words in a scored file: reasons and notes."""

from reporting.config.names import MISSING
from reporting.encode.predictors import Category, Encoder
from reporting.interpret.vocabulary import Vocabulary

NOT_A_CASE = "not a case: an empty, header or totals row"
NOT_SCORED = "not scored: the model was fitted without such blanks"


def reason_texts(predictor: Encoder, words: Vocabulary) -> list[str]:
    """One for each level. For a number: low, high and blank."""
    label = words.label(predictor.name)
    if isinstance(predictor, Category):
        values = ["blank" if level == MISSING else words.value(predictor.name, level) for level in predictor.levels]
        return [
            f"{label}: {value}" for value in (*values, f"unseen level, scored as {predictor.unseen_level}", "blank")
        ]
    return [f"{label}: {value}" for value in ("low", "high", "blank")]


def note_texts(predictor: Encoder, words: Vocabulary) -> dict[str, str]:
    label = words.label(predictor.name)
    stand_in = f", scored as {predictor.unseen_level}" if isinstance(predictor, Category) else ""
    return {
        "blank": f"{label} is blank",
        "unseen": f"{label} has an unseen level{stand_in}",
        "below": f"{label} is below the development range",
        "above": f"{label} is above the development range",
    }
