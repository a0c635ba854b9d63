"""No two files import each other. import-linter holds the layers, and cannot see a cycle through an `__init__.py`."""

from graphlib import TopologicalSorter

import grimp


def test_no_imports_make_a_cycle_even_inside_functions_or_for_types():
    graph = grimp.build_graph("iris_wot", exclude_type_checking_imports=False, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A cycle raises an error that lists its files.
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("iris_wot.hive.hive") < order.index("iris_wot.server.app")
