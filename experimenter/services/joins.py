"""Second tables, such as a voluntary survey. One is never merged into a stored file, only joined in memory.

So whatever shows, exports or rewrites an upload cannot hold its cells, and it can be purged by itself.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.observations.groups import combine, groups_of, observe_groups
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.tables import Layout, joins, marks
from experimenter.models import Join, Upload
from experimenter.services import sources
from fbd_engine import access, files, progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Project, User
from fbd_engine.services import ledger

#: With a custodian, no figure about a single column's group may rest on fewer people.
FEWEST_SHOWN = 5


def add(
    project: Project,
    upload: Upload,
    *,
    actor: User,
    file: File,
    on: str,
    custody: bool = False,
    live: bool = False,
    **written: Any,
) -> Join:
    """With ``custody``, only the actor may see its rows. A ``live`` one is for later batches of decisions."""
    access.require(actor, project, access.Right.EDIT)
    on = clean_text(on, "on", limit=255)
    layout = Layout(**{name: value for name, value in written.items() if value})
    table = tables.parse(files.stream(file), layout, expected=[on])
    if marks.has_mark(table.frame) and not upload.generated:
        raise InputError(_("These rows are generated, so they cannot be joined to real ones."), field="file")
    join = Join(
        cycle=project.current_cycle(),
        upload=upload,
        name=clean_text(file.name, "file", limit=255),
        on=on,
        layout=asdict(table.layout),
        has_custodian=custody,
        notes=[note.stored() for note in (sources.origin(file), *([] if custody else table.notes)) if note],
    )
    if live:
        joins.join(table.frame, table.frame, on)
        own = [on]
    else:
        confirmed = upload.versions.last()
        with files.opened(upload) as stored:
            first = tables.parse(
                stored, confirmed.as_layout() if confirmed else Layout(), expected=[on]
            ).frame
        join.matched, own = int(joins.join(first, table.frame, on).matched.sum()), list(first.columns)
    join.columns = [name for name in table.frame.columns if name not in own]
    if not join.columns:
        raise InputError(_("It has no column that the first table lacks. Rename those to add."), field="file")
    with files.storing(join, files.stream(file)), ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        sources.log(cycle, actor, file)
        ledger.log(cycle, actor, "join.guarded" if custody else "join.added", join, name=join.name, on=on)
    return join


def latest(upload: Upload, *, live: bool = False) -> Join | None:
    """The one that the upload's columns are chosen from or, with ``live``, that batches are joined to."""
    join = (upload.joins.all() if live else upload.joins.exclude(matched=None)).last()
    return None if join is None or files.purge_of(join) else join


def require_custodian(join: Join, actor: User) -> None:
    if not join.may_be_seen_by(actor):
        refusal = _("Only {name}, the custodian of “{file}”, can use its rows.")
        raise PermissionDenied(refusal.format(name=join.author, file=join.name))


def columns_of(join: Join, wanted: Sequence[str]) -> pd.DataFrame:
    """Its key and those columns. Whatever else it holds is never read."""
    with files.opened(join) as file:
        return tables.parse(file, Layout(**join.layout), columns=[join.on, *wanted]).frame[[join.on, *wanted]]


def require_discreet(join: Join, roles: Roles, inputs: Sequence[str], shaped: Shaped) -> None:
    """Refuses the roles by which a result would show somebody's group to those who know the first table."""
    about_groups = {*roles.sensitive, *roles.sources, *roles.where, roles.weight}
    used = [name for name in (*roles.columns, *inputs) if name in join.columns]
    if misused := [name for name in used if name in inputs or name not in about_groups]:
        refusal = _("{names} has a custodian, so it can only give groups, weights or the rows to keep.")
        raise InputError(refusal.format(names=quoted(misused)))
    rows = observe_groups(shaped.frame, shaped.roles)
    for name, sizes in rows.sizes().items():
        if name in used and min(size for label, size in sizes.items() if label) < FEWEST_SHOWN:
            refusal = _(
                "A group of “{name}” has fewer than {fewest} people, whom the results could give away. Merge "
                "it into another, or declare it as meaning “not known”."
            )
            raise InputError(refusal.format(name=name, fewest=FEWEST_SHOWN))
    open_to_all = [
        name for name in (*roles.sensitive, *roles.given) if name not in (*used, *roles.probability)
    ]
    codes = [groups_of(shaped.frame, name, replace(roles, where={}), []).codes for name in open_to_all]
    sizes_crossed = np.bincount(combine(codes)[0], rows.people) if codes else np.array([rows.people.sum()])
    if sizes_crossed[sizes_crossed > 0].min() < FEWEST_SHOWN:
        refusal = _(
            "Fewer than {fewest} people share one value of {names}, so the results could give their group "
            "away. Merge its values, or leave it out."
        )
        raise InputError(refusal.format(fewest=FEWEST_SHOWN, names=quoted(open_to_all or list(roles.where))))
