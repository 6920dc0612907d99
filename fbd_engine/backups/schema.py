"""The database's tables as they stood after a set of migrations, which may be an earlier version's."""

from collections.abc import Collection
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: An app's label and a migration's name.
Step = tuple[str, str]
#: These hold sessions, the queue's messages and permissions that nothing uses.
_LIBRARIES = {"auth", "contenttypes", "sessions", "django_tasks_database", "django_rq"}
#: Each row of these matters for minutes at most.
_PASSING = {"fbd_engine.attempt", "fbd_engine.jobpart", "fbd_engine.permit"}


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)


def known() -> set[Step]:
    return {step for step in _loader().graph.nodes if step[0] not in _LIBRARIES}


def applied() -> set[Step]:
    return {step for step in MigrationRecorder(connection).applied_migrations() if step[0] not in _LIBRARIES}


def is_behind() -> bool:
    """Whether any migration is still to be applied, the libraries' included."""
    return not _loader().graph.nodes.keys() <= MigrationRecorder(connection).applied_migrations().keys()


def create_if_empty() -> None:
    """Make a new database straight from the models, which is ten times quicker than replaying migrations.

    Whatever a migration does beyond the models must be repeated here. A test compares the two ways.
    """
    if connection.introspection.table_names():
        return
    recorded: Any = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(recorded)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        import_module("fbd_engine.migrations.0002_append_only_audit").protect(apps, editor)
        recorded.objects.bulk_create(recorded(app=app, name=name) for app, name in _loader().graph.nodes)


def require_known(steps: Collection[Step], backup: Path | None = None) -> None:
    if set(steps) - known():
        raise InputError(
            _(
                "{path} is from a later version of Fair-by-Design. Install that version, or a newer one."
            ).format(path=backup)
            if backup
            else _(
                "The database is from a later version of Fair-by-Design. Install that version, or a "
                "newer one."
            )
        )


def require_current() -> None:
    require_known(steps := applied())
    if known() - steps:
        raise InputError(
            _("The database is from an earlier version. Start “fbd serve” first, which upgrades it.")
        )


def models_after(steps: Collection[Step]) -> dict[str, Any]:
    """By label, the models whose rows a backup holds."""
    registry = apps if set(steps) == known() else _loader().project_state(sorted(steps)).apps
    return {
        model._meta.label_lower: model
        for model in registry.get_models()
        if model._meta.app_label not in _LIBRARIES and model._meta.label_lower not in _PASSING
    }


def build(steps: Collection[Step]) -> None:
    """In an empty database."""
    executor = MigrationExecutor(connection)
    ours = [step for leaf in sorted(steps) for step in executor.loader.graph.forwards_plan(leaf)]
    plan = [
        (executor.loader.graph.nodes[step], False)
        for step in dict.fromkeys(ours)
        if step not in executor.loader.applied_migrations
    ]
    executor.migrate(sorted(steps), plan=plan)
