// Package program reads the Python source of a repository, and works out which
// of it an environment runs and what each import names.
//
// [Load] reads a [Program] once. It is never changed, so many judgements can
// share it. Each of them asks it for a [Graph]: the files of one environment,
// linked by their imports.
//
// An environment governs the files in its folders, and all that those import,
// wherever it lies. In
//
//	web/requirements.txt
//	web/__main__.py     sys.path.append(".."); import common.certs
//	common/certs.py     from . import names
//	common/names.py
//	api/__main__.py
//
// the pin in web governs web/__main__.py by its place. That file is an entry:
// the search starts from it. It puts the repository's root on its search path,
// where common.certs is found, which imports common.names. The graph has these
// three files. Nothing leads to api/__main__.py, which is not even read.
//
// Python looks for an import along sys.path, which is known in full only when
// the program runs. So an import is answered in one of three ways:
//
//   - for sure, by a folder that the layout, a change to sys.path or the
//     environment's dependency files put on the search path;
//   - by a guess, where one folder of the repository is the nearest to offer the
//     name, as it might through PYTHONPATH;
//   - in doubt, where several folders tie or the name is computed. Each candidate
//     joins the graph with a [Doubt], so that it is neither missed nor blamed.
//
// A [Schedule] orders a graph's files for running, and finds the parts that can run side by side.
//
// A root is a folder on the search path. A stem is a module's path without ".py"
// or "/__init__.py". Every path in a graph is the real one, after symbolic links.
package program
