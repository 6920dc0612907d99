"""How generated rows say so, and how they are known again once the mark is gone."""

from pathlib import PurePath

import numpy as np
import pandas as pd

from experimenter.core.tables import values

#: The column that a download of generated rows ends in.
MARK = "generated_data"
_GENERATED_ID = r"(GEN-)+\d+-\d{6,}"
#: Fewer matching rows than this prove nothing, and nor does a smaller share of the table.
_FEWEST_ROWS, _LEAST_SHARE = 10, 0.02
#: Two tables with so many kinds of row hardly ever have the same number of each by chance.
_FEWEST_KINDS = 6


def marked(frame: pd.DataFrame, column: str = MARK) -> pd.DataFrame:
    return frame.assign(**{column: "yes"})


def marked_name(name: str) -> str:
    path = PurePath(name)
    return name if path.stem.endswith("generated-data") else f"{path.stem}-generated-data{path.suffix}"


def has_mark(frame: pd.DataFrame) -> bool:
    """On any row, so that pasting them among real ones does not hide them."""
    return MARK in frame and "yes" in map(values.same, frame[MARK].unique())


def has_generated_ids(frame: pd.DataFrame) -> bool:
    some = frame.iloc[:: len(frame) // 2000 + 1]
    return any(some[name].astype("str").str.fullmatch(_GENERATED_ID).any() for name in some)


def repeats_rows(table: pd.DataFrame, generated: pd.DataFrame, source: pd.DataFrame | None = None) -> bool:
    """Whether a table holds rows of a generated one, beyond what other people's rows would by chance.

    The order of rows and columns and the spelling of numbers do not matter. A column that was dropped,
    renamed or rewritten is left aside. Rows that the real ``source`` has too are no evidence.
    """
    frames = [table, generated] if source is None else [table, generated, source]
    own, made, *real = _counts(frames)
    if not own.any():
        return False
    rows, size = own.sum(), made.sum()
    is_new = real[0] == 0 if real else np.ones(len(own), dtype=bool)
    # Good (1953): a further row is unseen with the chance N1 / N, and equals a lone one with 2 N2 / N.
    unseen, by_chance = rows * np.sum(made == 1) / size, rows * 2 * (np.sum(made == 2) + 1) / size
    if np.sum((own > 0) & (made == 1) & is_new) >= 2 * by_chance + max(_FEWEST_ROWS, _LEAST_SHARE * rows):
        return True
    if (own > made).any() or (real and (own <= real[0]).all()):
        return False
    # Every row is there, and no more often. With few kinds of row, only the whole table tells.
    return bool(unseen >= _FEWEST_ROWS or (rows == size and np.count_nonzero(made) >= _FEWEST_KINDS))


def rows_repeated(table: pd.DataFrame, original: pd.DataFrame) -> int:
    """How many of a table's rows are the original's. None count if chance would explain them."""
    if table.shape == original.shape:
        # Cell for cell the same, which also tells for a tiny table, or under other headings.
        pairs = (_codes([table[own], original[other]]) for own, other in zip(table, original, strict=True))
        if all(np.array_equal(codes[: len(table)], codes[len(table) :]) for codes in pairs):
            return len(table)
    if not repeats_rows(table, original):
        return 0
    repeated = _in_common(table, original)
    if 2 * repeated < len(table) and (shared := [name for name in original if name in table]):
        # Two tables that both number their rows from 1 agree on many by chance, even once renumbered.
        key = max(shared, key=lambda name: original[name].nunique())
        renumbered = original.assign(**{key: np.random.default_rng(0).permutation(original[key].to_numpy())})
        if repeated < 2 * _in_common(table, renumbered) + _FEWEST_ROWS:
            return 0
    return repeated


def _in_common(table: pd.DataFrame, other: pd.DataFrame) -> int:
    own, theirs = _counts([table, other])
    return int(np.minimum(own, theirs).sum())


def _counts(frames: list[pd.DataFrame]) -> list[np.ndarray]:
    """For each table, how often it has each row that occurs in any of them."""
    ends = np.cumsum([len(frame) for frame in frames])
    named = [{values.same(name): frame[name] for name in frame} for frame in frames]
    row, compared = np.zeros(ends[-1], dtype=np.int64), 0
    for name in [name for name in named[1] if all(name in columns for columns in named)]:
        codes = _codes([columns[name] for columns in named])
        own, made = np.split(codes, ends)[:2]
        # A spreadsheet rewrites dates, and leaves few of them as they were.
        if np.isin(own, made).mean() >= _LEAST_SHARE:
            row, compared = pd.factorize(row * (codes.max() + 1) + codes)[0], compared + 1
    kinds = row.max() + 1
    return [np.bincount(part, minlength=kinds) * (compared > 1) for part in np.split(row, ends[:-1])]


def _codes(columns: list[pd.Series]) -> np.ndarray:
    """Equal for cells that differ only as two programs would write them, such as 1,5 and 1.50."""
    codes, texts = pd.factorize(pd.concat([cells.astype("str") for cells in columns], ignore_index=True))
    texts = pd.Series(texts, dtype="str").str.lower()
    # One table can have decimal points and another commas, so each cell is read by itself.
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    # Spreadsheets keep fewer digits.
    plain = texts.mask(numbers.notna(), numbers.dropna().map("{:.9g}".format))
    return np.asarray(pd.factorize(plain)[0][codes])
