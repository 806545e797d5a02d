"""SAS, SPSS and Stata store a date as a number, which only its display format marks as one."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa

_DAY = 86_400


class Clock(NamedTuple):
    """What a column's numbers count."""

    gives: str  # date, moment or time
    seconds: float = 0  # In each unit.
    months: int = 0
    weeks: bool = False
    zero: str = "1960-01-01"


_SAS = {
    r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)"
    r"|([BE]|IS)8601(D[TNXZ]|LX)|NLDATM\w*|[A-Z]{3}DFDT": Clock("moment", 1),
    r"DATE|DAY|DOWNAME|JULDAY|JULIAN|PDJUL[GI]|MONNAME|MONTH|MONYY|QTRR?|YEAR|YYMON|WEEKDAY|(WEEK|WORD)DAT[EX]"
    r"|(YY)?WEEK[UVW]|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|([BE]|IS)8601DA|NLDATE\w*|MINGUO|NENGO"
    r"|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)": Clock("date", _DAY),
    r"TIME|TIMEAMPM|HHMM|TOD|([BE]|IS)8601TM": Clock("time", 1),
}
_SPSS = {
    r"DATETIME|YMDHMS": Clock("moment", 1, zero="1582-10-14"),
    r"[AEJS]?DATE|QYR|MOYR|WKYR": Clock("date", 1, zero="1582-10-14"),
    r"D?TIME": Clock("time", 1),
}
_STATA = {
    r"t[cC][Hh]{2}:MM(:SS)?": Clock("time", 0.001),
    r"t[cC].*": Clock("moment", 0.001),
    r"t?d.*": Clock("date", _DAY),
    r"tw.*": Clock("date", weeks=True),
    r"tm.*": Clock("date", months=1),
    r"tq.*": Clock("date", months=3),
    r"th.*": Clock("date", months=6),
}


def clock_of(ending: str, display_format: str) -> Clock | None:
    if ending == ".dta":
        clocks = _STATA
        name = display_format.lstrip("%-")
    else:
        clocks = _SPSS if ending in (".sav", ".zsav") else _SAS
        name = display_format.upper().rstrip("0123456789.")
    return next((clock for pattern, clock in clocks.items() if re.fullmatch(pattern, name)), None)


def on_clock(numbers: np.ndarray, clock: Clock) -> pa.Array:
    blank = ~np.isfinite(numbers)
    numbers = np.where(blank, 0, numbers)
    if clock.months or clock.weeks:
        whole = np.floor(numbers).astype(np.int64)
        # Stata's years have 52 weeks, of which the last is longer.
        months = whole // 52 * 12 if clock.weeks else whole * clock.months
        days = (np.datetime64(clock.zero, "M") + months).astype("datetime64[D]")
        return pa.array(days + whole % 52 * 7 if clock.weeks else days, mask=blank)
    elapsed = (numbers * clock.seconds * 1000).round().astype("timedelta64[ms]")
    if clock.gives == "time":
        is_time_of_day = ((elapsed >= np.timedelta64(0, "s")) & (elapsed < np.timedelta64(_DAY, "s"))).all()
        if is_time_of_day:
            return pa.array(elapsed.astype(np.int64) * 1000, pa.time64("us"), mask=blank)
        return pa.array(elapsed, mask=blank)
    moments = np.datetime64(clock.zero, "ms") + elapsed
    return pa.array(moments.astype("datetime64[D]" if clock.gives == "date" else "datetime64[us]"), mask=blank)
