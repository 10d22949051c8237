"""Puts the compiled catalogues in the wheel. Hatchling loads this file through pyproject.toml."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from formats.languages.catalogue import compile_into

        for file in compile_into(Path(self._scratch.name)):
            build_data["force_include"][str(file)] = f"formats/languages/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
