"""Finds the stored tables that repeat the rows of others, however they were saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO

import pandas as pd

from experimenter.core import tables
from experimenter.core.tables import Layout, marks
from experimenter.models import PipelineUpload, Predictions, TrainedModel, Upload
from fbd_engine import files
from fbd_engine.core.errors import InputError, Unavailable
from fbd_engine.models import FileRecord

#: Below this share of its rows, a table holds too much else to be deleted unasked.
COPY_SHARE = 0.9


@dataclass
class Found:
    copies: list[FileRecord] = field(default_factory=list)
    #: Those that seem to have some of the rows, among others.
    overlapping: list[FileRecord] = field(default_factory=list)
    #: Those on either side that could not be read.
    unread: list[FileRecord] = field(default_factory=list)


def among(others: Sequence[FileRecord], originals: Sequence[FileRecord]) -> Found:
    found, others, originals = Found(), _tables(others), _tables(originals)
    if not others:
        return found
    known = [sheet for original in originals for sheet in _sheets(original, found.unread)]
    for other in others if known else []:
        sheets = _sheets(other, found.unread)
        repeated = sum(
            min(len(sheet), sum(marks.rows_repeated(sheet, rows) for rows in known)) for sheet in sheets
        )
        if repeated:
            is_copy = repeated >= COPY_SHARE * sum(map(len, sheets))
            (found.copies if is_copy else found.overlapping).append(other)
    return found


def _tables(records: Sequence[FileRecord]) -> list[FileRecord]:
    """One record for each file."""
    kept: dict[str, FileRecord] = {}
    for record in records:
        if not isinstance(record, PipelineUpload | Predictions | TrainedModel):
            kept.setdefault(record.sha256, record)
    return list(kept.values())


def _sheets(record: FileRecord, unread: list[FileRecord]) -> list[pd.DataFrame]:
    confirmed = record.versions.last() if isinstance(record, Upload) else None
    frames = []
    try:
        with files.opened(record) as file:
            table = tables.parse(file, confirmed.as_layout() if confirmed else Layout())
            frames.append(table.frame)
            for name in table.sheets:
                if name != table.layout.sheet:
                    frames += _further_sheet(file, name)
    except Unavailable:
        raise
    except InputError:
        unread.append(record)
    return frames


def _further_sheet(file: IO[bytes], name: str) -> list[pd.DataFrame]:
    """A workbook often has sheets that are empty, or hold only notes."""
    try:
        return [tables.parse(file, Layout(sheet=name)).frame]
    except Unavailable:
        raise
    except InputError:
        return []
