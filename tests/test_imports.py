"""No two files import each other. import-linter holds the layers, and cannot see a cycle through an `__init__.py`."""

from graphlib import TopologicalSorter

import grimp

#: One import of each cycle that is still to be ended.
EXEMPT = {
    ("iris_wot.jobs.explanation.forms", "iris_wot.jobs.explanation.auditor"),
    ("iris_wot.jobs.explanation.exhibits", "iris_wot.jobs.explanation.author"),
    ("iris_wot.reports.dossier.sentences", "iris_wot.reports.dossier.auditor"),
}


def test_no_imports_make_a_cycle_even_inside_functions_or_for_types():
    graph = grimp.build_graph("iris_wot", exclude_type_checking_imports=False, cache_dir=None)
    imports = {
        module: {other for other in graph.find_modules_directly_imported_by(module) if (module, other) not in EXEMPT}
        for module in graph.modules
    }
    # A cycle raises an error that lists its files.
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("iris_wot.hive.hive") < order.index("iris_wot.server.app")
