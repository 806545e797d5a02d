"""Month names in the main European languages, put into English."""

import unicodedata
from collections.abc import Collection
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

_ENGLISH = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# Croatian is left out: its listopad is October, where that of Polish and Czech is November.
_LANGUAGES = "en de de_AT fr es it pt nl sv da nb fi pl cs sk sl hu ro el tr bg ru uk"
_WINDOWS_SPELLINGS = {"de": {"mrz": 3}}
_FILLERS = r"(?i)(\d)(?:st|nd|rd|th|er|º)\b| del?( )"
_MOST_WORDS = 200


def with_english_months(text: pa.Array) -> pa.Array:
    """Each month's name becomes its first three letters in English. Other words stay."""
    if not pc.any(pc.match_substring_regex(text, "[^ -@]{3}")).as_py():
        return text
    text = pc.replace_substring_regex(text, _FILLERS, r"\1\2")
    for word, month in months_in(text).items():
        english = _ENGLISH[month - 1][:3]
        if word.lower() != english:
            text = pc.replace_substring_regex(text, rf"(^|\PL){word}(\PL|$)", rf"\1{english}\2")
    return text


def months_in(text: pa.Array) -> dict[str, int]:
    """The words that name a month, with its number."""
    first_words = pc.struct_field(pc.extract_regex(text, r"(?P<word>\pL{3,})"), "word")
    words = [word for word in first_words.unique().drop_null()[:_MOST_WORDS].to_pylist() if word != "UTC"]
    english = _read_as(words, {name: month for month, name in enumerate(_ENGLISH, 1)})
    if len(english) == len(words):
        return english
    # The language is judged from the whole column: mar is March in Spanish, but November in Finnish.
    readings = [_read_as(words, _names(language)) for language in _LANGUAGES.split()]
    most = max(map(len, readings))
    best = [reading for reading in readings if len(reading) == most]
    return {word: month for word, month in best[0].items() if all(other.get(word, month) == month for other in best)}


def _read_as(words: Collection[str], names: dict[str, int]) -> dict[str, int]:
    """A word may be cut short, so long as it begins the names of only one month."""
    reading = {}
    for word in words:
        key = _unaccented(word)
        months = {names[key]} if key in names else {month for name, month in names.items() if name.startswith(key)}
        if len(months) == 1:
            reading[word] = months.pop()
    return reading


@cache
def _names(language: str) -> dict[str, int]:
    from babel.dates import get_month_names  # Late, as most files have no need of it.

    return _WINDOWS_SPELLINGS.get(language, {}) | {
        _unaccented(name).rstrip("."): month
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for month, name in get_month_names(width, context, language).items()
    }


def _unaccented(word: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(letter)
    )
