"""The import contracts compare a package's children, and so miss a cycle through its `__init__.py`."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("para_bot", exclude_type_checking_imports=True, cache_dir=None)
    graph.remove_import(importer="para_bot", imported="para_bot.text")  # the public function
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules  # a `CycleError` names the modules
