"""Text as numbers, however they are dressed."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporting.load.spellings import CURRENCY, UNDRESSING, number_pattern


class AmbiguousMark(Exception):
    """Every mark in the column could be a decimal mark or a thousands mark. Holds an example."""


class MixedUnits(Exception):
    """Two values have different currencies, or only one is a percentage. Holds both."""


def plain_numbers(text: pa.ChunkedArray, decimal: str | None) -> np.ndarray | None:
    """The quick path, for numbers that a program wrote. None where the column needs a closer look."""
    try:
        text.slice(0, 200).cast(pa.float64())
        numbers = text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    beyond_doubt = decimal == "." or not pc.any(pc.match_substring(text, ".")).as_py()
    return numbers if beyond_doubt and not np.isinf(numbers).any() else None


def dressed_numbers(text: pa.ChunkedArray, usual: str | None, *, fixed: bool) -> tuple[np.ndarray, str | None]:
    """Numbers, with NaN for text that is not one, and the decimal mark if the column settles it."""
    fits = {usual or ".": _fitting(text, usual or ".")}
    if not _all(fits[usual or "."]):
        _refuse_mixed_units(text)
        text = pc.utf8_normalize(text, "NFKC") if not _all(pc.string_is_ascii(text)) else text
        for pattern, replacement in UNDRESSING:
            if pc.any(pc.match_substring_regex(text, pattern)).as_py():
                text = pc.replace_substring_regex(text, pattern, replacement)
        fits = {usual or ".": _fitting(text, usual or ".")}
    if not fixed and not (usual and _all(fits[usual])):
        other = "." if usual == "," else ","
        fits[other] = _fitting(text, other)
    counts = {mark: pc.sum(fit).as_py() or 0 for mark, fit in fits.items()}
    decimal = max(counts, key=counts.__getitem__)
    if not _all(fits[decimal]):
        text = pc.if_else(fits[decimal], text, None)
    settled: str | None = decimal
    if not usual and len(set(counts.values())) == 1:
        marked = text.filter(pc.match_substring_regex(text, "[.,]"))
        if len(marked) and _all(fits[decimal]):
            raise AmbiguousMark(marked[0].as_py())
        settled = None
    pieces = [chunk.buffers()[2].to_pybytes() for chunk in text.chunks if chunk.buffers()[2]]
    for mark in "., '’\u00a0\u202f".replace(decimal, ""):
        if any(mark.encode() in piece for piece in pieces):
            text = pc.replace_substring(text, mark, "")
    numbers = (pc.replace_substring(text, ",", ".") if decimal == "," else text).cast(pa.float64()).to_numpy()
    return np.where(np.isinf(numbers), np.nan, numbers), settled


def has_leading_zeros(text: pa.ChunkedArray, numbers: np.ndarray) -> bool:
    """Whole numbers such as 007 are codes."""
    if pc.all(pc.utf8_is_digit(text.slice(0, 200))).as_py() is False:
        return False
    starting = pc.sum(pc.starts_with(text, "0")).as_py() or 0
    suspects = starting > np.count_nonzero(np.abs(numbers) < 1) or (starting and "00" in text.slice(0, 200).to_pylist())
    return bool(suspects) and _all(pc.utf8_is_digit(text))


def _refuse_mixed_units(text: pa.ChunkedArray) -> None:
    amounts = text.filter(pc.match_substring_regex(text, rf"^(?:{CURRENCY}|[^\pL])*[1-9](?:{CURRENCY}|[^\pL])*$"))
    signs = pc.struct_field(pc.extract_regex(amounts, f"(?P<sign>{CURRENCY}|%)"), "sign").fill_null("")
    signs = pc.utf8_rtrim(signs, ".")  # Rs and Rs. are one currency.
    found = signs.unique().to_pylist()
    # An amount may well be typed without its currency, but 0.1 beside 10% is another matter.
    found = found if "%" in found else list(filter(None, found))
    if len(found) > 1:
        raise MixedUnits(*(amounts.filter(pc.equal(signs, sign))[0].as_py() for sign in found[:2]))


def _fitting(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(text, number_pattern(decimal))


def _all(flags: pa.ChunkedArray) -> bool:
    return pc.all(flags).as_py() is not False
