"""The course that ships with svmviz."""
