"""Tells next month's file from another source altogether."""

import re

_DATE_PARTS = re.compile(
    r"\{as_of[^{}]*\}|\d+|(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)


def series_of(path: str) -> str:
    """The same for loans_jan.csv and loans_2025-02.csv."""
    return re.sub(r"[-_. ]", "", _DATE_PARTS.sub("", path.lower()))
