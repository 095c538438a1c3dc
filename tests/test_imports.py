"""No module needs one that needs it, wherever in either the import is written."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_circle():
    graph = grimp.build_graph("crosstrain", cache_dir=None)
    needs = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert needs["crosstrain.game"] >= {"crosstrain.core.scene"}
    assert len(list(TopologicalSorter(needs).static_order())) == len(needs)
