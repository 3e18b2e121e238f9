"""Files that ship with svmviz."""
