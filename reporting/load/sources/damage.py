"""Refuses a text file that is provably broken: by a database's error, a cut row or stray quotes."""

import re
import statistics
from collections.abc import Iterable
from pathlib import Path

from reporting.core.errors import InputError
from reporting.load.sources.layout import Layout
from reporting.load.sources.text_file import BLOCK_BYTES, Record, TextFile
from reporting.load.spellings import FOOTER, RULE, TOTAL, decimal_marks, is_blank

_PIECE_BYTES = 1 << 18
_ERRORS = (
    r"(?:ORA|TNS|PLS)-\d{5}|SP2-\d{4}",  # Oracle
    r"Msg \d+(?=, Level \d+)|HResult 0x\w+|Sqlcmd: Error|SQLState(?= ?=)",  # SQL Server
    r"SQL\d{4,5}[NC]\b|SQLSTATE(?=[ =:\[])|SQLCODE(?= ?[=:])",  # Db2
    r"\*\*\* (?:Failure|Error) \d+",  # Teradata
    r"ERROR \d+(?= ?\(\w+\)|-\d+:)|mysqldump: Error \d+",  # MySQL, SAS
    r"(?:ERROR|FATAL|PANIC|FAILED|Error|error|Runtime error|Parse error)(?=:| (?:at|near) line \d+)",
    r"server closed the connection|connection to server was lost|SSL SYSCALL error",  # PostgreSQL
    r"\d{6} \(\w{5}\)(?=:)",  # Snowflake
    r"[\w.]+(?:Exception|Error)(?=:)|Error (?:occurred|while|during)|Killed$",
    r"(?i:(?:connection|query) (?:was )?(?:reset|refused|closed|lost|failed|timed out|cancell?ed|aborted))",
    r"Traceback(?= \(most recent)",
)
_ERROR = re.compile(rf'[\s"]*(?:psql:(?:\S*:\d+:)? *)?({"|".join(_ERRORS)})')
_ERROR_INSIDE_A_CELL = re.compile(r'[^\s",;|](ORA-\d{5}):')
_STATED_ROWS = re.compile(r"\(?(\d+) (?:rows?|records?|record\(s\)|row\(s\))(?: selected| affected| in set.*)?[.)]*")


def refuse_error_at_end(file: TextFile) -> None:
    """Only the error's code is shown, as its text may quote the data."""
    usual_width = statistics.mode(len(_cells(line)) for line in file.start.split("\n", 100)[:100])
    codes = []
    for line in file.last_lines():
        cells = _cells(line)
        is_full_row = len(cells) == usual_width and any(map(_is_value, cells[1:]))
        if found := _ERROR_INSIDE_A_CELL.search(line) or (None if is_full_row else _ERROR.match(line)):
            codes.append(found[1])
    if codes:
        raise InputError(
            f"{file.name} ends in an error from the program that wrote it ({' '.join(dict.fromkeys(codes))}), "
            "so rows are probably missing. Run the extract again."
        )


def _cells(line: str) -> list[str]:
    return re.split(r"[,;\t|]", line)


def _is_value(cell: str) -> bool:
    """The rest of a sentence begins with a space."""
    return bool(cell) and not cell.startswith(" ")


def refuse_damaged_rows(name: str, records: Iterable[Record], layout: Layout, separator: str, after: int) -> None:
    """Passes only the totals and notes that end a file. The rows begin after the given line."""
    width = len(layout.names)
    after_gap = False
    note: Record | None = None
    whole_rows = 0
    previous_line = 0
    for line, cells in records:
        if line > after and line > previous_line + 1 and _holds_rows(cells, layout, separator):
            raise InputError(
                f"{name}, line {previous_line + 1}: a stray quote joins this row with those down to line {line}. "
                "Remove it, or double it inside a quoted cell."
            )
        previous_line = line
        text = separator.join(cells).strip(separator + " \t")
        is_whole = len(cells) == width
        is_prose = after_gap and len(cells) <= 2 and text[:1].isalpha()
        if line <= after or not text:
            after_gap = line > after
        elif is_whole and not note:
            after_gap = False
            whole_rows += 1
        elif not is_whole and (is_prose or _is_closing(text, cells[0])):
            note = note or (line, cells)
            if (stated := _STATED_ROWS.fullmatch(text)) and int(stated[1]) > whole_rows:
                raise InputError(
                    f"{name}, line {line}: the file says that it has {int(stated[1]):,} rows, but it has "
                    f"{whole_rows:,}. Run the extract again."
                )
        else:
            line, cells = note or (line, cells)
            cause = "The row is cut short." if len(cells) < width else "A cell may need quotes."
            raise InputError(
                f"{name}, line {line}: the header has {width} cells but this row has {len(cells)}. "
                f"{cause} If the file is whole, set `separator` or `header` under `data`."
            )


def _is_closing(text: str, first_cell: str) -> bool:
    return bool(FOOTER.fullmatch(text) or RULE.fullmatch(text) or TOTAL.fullmatch(first_cell.strip()))


def _holds_rows(cells: list[str], layout: Layout, separator: str) -> bool:
    """Whether most lines of a record would be good rows but for its quotes, as those of an address would not."""
    text = separator.join(cell if re.search("[\r\n]", cell) else cell.replace(separator, "") for cell in cells)
    rows = [line.split(separator) for line in text.splitlines() if line.strip()]
    good = [
        row
        for row in rows
        if len(row) == len(layout.names)
        and all(is_blank(cell) or decimal_marks(cell) for column, cell in enumerate(row) if column in layout.numeric)
    ]
    return len(good) > max(len(rows) / 2, 1)


def lines_and_quotes(path: Path) -> tuple[int, int]:
    import numpy as np  # Several times as quick at counting as bytes are.

    lines = quotes = 0
    is_last_line_open = False
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            codes = np.frombuffer(piece, np.uint8)
            lines += int(np.count_nonzero(codes == ord("\n")))
            quotes += int(np.count_nonzero(codes == ord('"')))
            is_last_line_open = not piece.endswith(b"\n")
    return lines + is_last_line_open, quotes


def quotes_may_span_rows(path: Path, separator: str, width: int) -> bool:
    """A quick look for a pair of quotes with a line's end and a row's separators between them."""
    import numpy as np

    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES) + file.readline(BLOCK_BYTES):
            is_open = piece.count(b'"') % 2
            while is_open and len(piece) < 2 * _PIECE_BYTES and (more := file.readline(BLOCK_BYTES)):
                piece += more  # A cell with line breaks runs past the piece.
                is_open ^= more.count(b'"') % 2
            if is_open:
                return True
            codes = np.frombuffer(piece, np.uint8)
            quotes = np.flatnonzero(codes == ord('"'))
            quotes_before = np.searchsorted(quotes, np.flatnonzero(codes == ord("\n" if b"\n" in piece else "\r")))
            closing = np.unique(quotes_before[quotes_before % 2 == 1])
            for start, end in zip(quotes[closing - 1].tolist(), quotes[closing].tolist(), strict=True):
                # A doubled quote, such as that of an empty cell, hides where the pair really ends.
                is_cut = b'""' in (piece[start - 1 : start + 1], piece[end : end + 2])
                if is_cut or piece.count(separator.encode(), start, end) >= width - 1:
                    return True
    return False
