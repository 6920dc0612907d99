"""Days, weeks from Monday, and calendar months, all in UTC."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from experimenter.core.tables import dates
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

EVERY = ("day", "week", "month")
MOST_PERIODS = 5000


def starts(days: np.ndarray, every: str) -> np.ndarray:
    """The first day of the period that each day falls in."""
    if every == "month":
        return days.astype("datetime64[M]").astype("datetime64[D]")
    # Day zero, 1 January 1970, was a Thursday.
    return days - (days.astype(np.int64) + 3) % 7 if every == "week" else days


def start_of(day: date, every: str) -> date:
    return starts(np.array([day], dtype="datetime64[D]"), every)[0].item()


def following(start: date, every: str) -> date:
    return start_of(start + timedelta(days={"day": 1, "week": 7, "month": 31}[every]), every)


def calendar(first: date, last: date, every: str) -> list[date]:
    """The start of every period, from the first to the last."""
    every_start = [first]
    while every_start[-1] < last:
        if len(every_start) == MOST_PERIODS:
            raise InputError(
                _(
                    "From {first} to {last} there are more than {most:,} periods. Correct any stray dates, "
                    "or choose a longer period."
                ).format(first=first, last=last, most=MOST_PERIODS)
            )
        every_start.append(following(every_start[-1], every))
    return every_start


def name(start: date, every: str) -> Message:
    key = {"day": "monitoring.day", "week": "monitoring.week", "month": "monitoring.month"}[every]
    return message(key, day=start.day, month=start.month, year=start.year)


def read_days(column: pd.Series, every: str) -> np.ndarray:
    """NaT for a cell that is not a date."""
    codes, distinct = pd.factorize(column)
    cells = pd.Series(distinct, name=column.name)
    cells.attrs = column.attrs
    days = dates.moments(cells).astype("datetime64[D]")
    is_unfit = (days < np.datetime64(date.min)) | (days >= np.datetime64("9999-01-01"))
    if every != "month":
        # A month alone does not say in which week or on which day a row belongs.
        is_unfit |= cells.astype("str").str.fullmatch(r"\s*\d{4}-\d\d\s*").to_numpy(dtype=bool)
    days[is_unfit] = np.datetime64("NaT")
    # An empty cell has the code -1, which picks the extra entry.
    return np.append(days, np.datetime64("NaT", "D"))[codes]
