"""What leaves svmviz as text: tables, scripts, and the safe way to put any of it in a file."""
