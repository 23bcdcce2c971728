// On Windows Graphviz includes it for the search of plug-ins, which is left out.
