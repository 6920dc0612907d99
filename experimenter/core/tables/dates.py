"""Dates as people write them, and ages from dates of birth. pandas reads each distinct date once."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd

from experimenter.core.tables import values
from experimenter.core.tables.layout import Layout
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_ISO = r"\d{4}([-/])\d\d\1\d\d([T ]\d\d.*)?|\d{4}-\d\d|(19|20)\d\d[01]\d[0-3]\d"
#: Only here can the day and the month be confused.
_NUMERIC = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(?:\d{4}|\d\d)(?!\d)")
_DAY = (
    r"\d{1,2}[-/.] ?\d{1,2}[-/.] ?(?:\d{4}|\d\d)|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}"
    r"|\d{1,2}\.?[ -][^\W\d]{3,10}\.?[ -](?:\d{4}|\d\d)|[^\W\d]{3,10}\.? \d{1,2},? \d{4}"
)
_LOCAL = rf"^(?P<day>{_DAY})\.?(?:,?[ T](?P<time>\d{{1,2}}:\d\d.*))?$"
_DATE = re.compile(rf"{_LOCAL}|\d{{4}}-\d\d")
_NAT = np.datetime64("NaT", "us")


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def orders(texts: Sequence[str]) -> tuple[set[str], str | None]:
    """The orders of day and month that these dates show, and one that can be read both ways."""
    shown, example, is_dotted = set(), None, True
    for found in filter(None, map(_NUMERIC.match, texts)):
        first, second = int(found[1]), int(found[3])
        is_dotted = is_dotted and found[2] == "."
        if first > 12 >= second or second > 12 >= first:
            shown.add("day-first" if first > 12 else "month-first")
        elif first != second and first <= 12:
            example = example or found[0]
    # No country writes the month first with dots.
    return shown or ({"day-first"} if example and is_dotted else set()), example


def moments(column: pd.Series, missing: Sequence[str] = (), *, lenient: bool = False) -> np.ndarray:
    """In UTC, with NaT for a cell that is empty or no date. With ``lenient``, nothing is refused."""
    codes, distinct = pd.factorize(column)
    if isinstance(distinct, pd.DatetimeIndex):
        times = _naive(pd.Series(distinct))
    else:
        texts = pd.Series(distinct.astype(str), dtype="str").str.strip().str.removesuffix(" UTC")
        texts = texts.mask(texts.isin([values.as_text(marker) for marker in missing]), "")
        is_iso = texts.str.fullmatch(_ISO).to_numpy()
        times = _naive(texts.where(is_iso), format="ISO8601")
        if not is_iso.all():
            times[~is_iso] = _local(texts[~is_iso], column, lenient, are_strays=bool(is_iso.any()))
    # An empty cell has the code -1, which picks the extra entry.
    return np.append(times, _NAT)[codes]


def _naive(texts: pd.Series, **how: object) -> np.ndarray:
    with warnings.catch_warnings():
        # pandas warns of a time zone that it does not know, and gives NaT.
        warnings.simplefilter("ignore")
        times = pd.to_datetime(texts, utc=True, errors="coerce", **how)
    return np.array(times.dt.tz_localize(None), dtype="datetime64[us]")


def _local(texts: pd.Series, column: pd.Series, lenient: bool, *, are_strays: bool) -> np.ndarray:
    """Days and times of day are read apart, since each has far fewer values than both together."""
    parts = texts.str.extract(_LOCAL)
    (day, days), (time, times) = pd.factorize(parts["day"].fillna("")), pd.factorize(parts["time"].fillna(""))
    shown, example = orders(days.tolist())
    order = min(shown) if shown else values.setting(column, "dates")
    if len(shown) > 1 and not lenient:
        raise InputError(
            _(
                "The column “{column}” has dates with the day first and dates with the month first. Write "
                "them all alike, such as 2026-03-31."
            ).format(column=column.name)
        )
    if example and not order and are_strays:
        # Beside dates such as 2026-03-31, it is these cells that need correcting.
        return np.full(len(texts), _NAT)
    if example and not order and not lenient:
        raise InputError(
            _(
                "In the column “{column}”, “{example}” could have the day or the month first. Say which, "
                "with --dates day-first or --dates month-first, or under “Order of dates”."
            ).format(column=column.name, example=example),
            field="dates",
        )
    written = pd.Series(days, dtype="str")
    # After a year, the month always comes first.
    year_first = written.str.match(r"\d{4}")
    midnights = np.where(
        year_first,
        _naive(written.where(year_first), format="mixed"),
        _naive(written.mask(year_first), format="mixed", dayfirst=order == "day-first"),
    )
    clock = _naive("2000-01-01 " + pd.Series(times, dtype="str"), format="mixed")
    return np.asarray(midnights[day] + (clock - np.datetime64("2000-01-01"))[time])


def holds_dates(column: pd.Series, missing: Sequence[str]) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return False
    sample = values.coded(column.head(200), missing).known
    return 2 * sum(map(looks_like_date, sample)) > len(sample)


def to_band(frame: pd.DataFrame, name: str, missing: Sequence[str]) -> np.ndarray:
    """A column's numbers or, for dates of birth, the ages in whole years."""
    if not holds_dates(frame[name], missing):
        return values.numbers(frame[name], missing)
    born, on = _all_dates(frame[name], missing), age_on(frame)
    if on in frame:
        then = _all_dates(frame[on], missing)
    else:
        try:
            then = pd.Series(pd.Timestamp(date.fromisoformat(on)), index=born.index)
        except ValueError:
            raise InputError(
                _(
                    "Ages are counted on “{column}”, which is neither a column nor a day such as 2026-03-31."
                ).format(column=on),
                field="age_on",
            ) from None
    before_birthday = then.dt.month * 100 + then.dt.day < born.dt.month * 100 + born.dt.day
    ages = (then.dt.year - born.dt.year - before_birthday).to_numpy(dtype=float, na_value=np.nan)
    # A year of two digits is in whichever century puts the birth in the past.
    is_short = frame[name].astype("str").str.contains(r"^\d\d?\D.*\D\d\d$").to_numpy(dtype=bool)
    return np.where(is_short, ages % 100, ages)


def age_on(frame: pd.DataFrame) -> str:
    """The day on which ages are counted, or the column that holds it."""
    return str(values.setting(frame, "age_on") or datetime.now(UTC).date())


def with_day(frame: pd.DataFrame, layout: Layout, banded: Iterable[str], day: date | None = None) -> Layout:
    """With the day on which ages are counted, if any are, so that they are the same when read again."""
    if layout.age_on or not any(holds_dates(frame[name], ()) for name in banded if name in frame):
        return layout
    return replace(layout, age_on=str(day or age_on(frame)))


def _all_dates(column: pd.Series, missing: Sequence[str]) -> pd.Series:
    read = moments(column, missing)
    if odd := values.coded(column[np.isnat(read)], missing).known:
        raise InputError(
            _(
                "The column “{column}” must hold dates, but has “{value}”. Correct those cells, or declare "
                "them as meaning “not known” (--missing)."
            ).format(column=column.name, value=odd[0])
        )
    return pd.Series(read)
