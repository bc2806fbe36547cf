"""Rules of the library's layout that import-linter cannot hold."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from workflows import ROOT


def test_the_architecture_page_names_every_package():
    named = set(re.findall(r"`(\w+)/`", (ROOT / "docs/architecture.md").read_text()))
    assert {path.parent.name for path in ROOT.glob("src/revoca/*/__init__.py")} <= named


def test_no_folders_import_each_other_in_a_circle():
    """Folders within a part too. The modules at the top are layers of their own, in pyproject.toml."""
    source, imported = ROOT / "src", defaultdict(set)
    for file in source.glob("revoca/*/**/*.py"):
        for module, names in re.findall(r"(?m)^ *from (revoca\S*) import (.*)", file.read_text()):
            for name in names.split(", "):
                path = source.joinpath(*module.split("."), name)
                folder = next(place for place in (path, *path.parents) if place.is_dir())
                imported[file.parent] |= {folder} - {file.parent, source / "revoca"}
    order = list(TopologicalSorter(imported).static_order())  # which raises CycleError
    assert order.index(source / "revoca/protection/sealed") < order.index(source / "revoca/protection")
