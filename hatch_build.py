"""Compiles the gettext catalogues into the wheel. A checkout reads its .po files as they are."""

import tempfile
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for source in sorted(Path(self.root).glob("fbd_engine/locale/*/LC_MESSAGES/django.po")):
            compiled = Path(self.folder.name) / f"{source.parents[1].name}.mo"
            with source.open("rb") as text, compiled.open("wb") as output:
                write_mo(output, read_po(text, abort_invalid=True))
            name = source.relative_to(self.root).with_suffix(".mo")
            build_data["force_include"][str(compiled)] = name.as_posix()

    def finalize(self, version: str, build_data: dict, artifact_path: str) -> None:
        self.folder.cleanup()
