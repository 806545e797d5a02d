import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the control characters that XML, and so SVG, PDF/A and spreadsheets, cannot hold."""
    return _UNPRINTABLE.sub(" ", text)
