from typing import NamedTuple


class Notice(NamedTuple):
    """Something done to the data that the reader should be told. `interpret` words it by its code."""

    code: str
    subject: str = ""
    rows: int = 0
    values: tuple[str, ...] = ()
    sample: str = ""
