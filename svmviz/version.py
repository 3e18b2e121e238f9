"""Apart from the package's own module, which leads to the whole Python API."""

__version__ = "0.2.0"
