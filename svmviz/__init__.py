"""See why a support vector machine draws the boundary it does.

What this module exports and `svmviz.estimators` are the whole public Python API. Importing it loads no Qt.
"""

from svmviz.version import __version__ as __version__

TYPE_CHECKING = False  # type checkers know the name, and importing typing takes time

if TYPE_CHECKING:
    from svmviz.public import *  # noqa: F403
else:
    # Loaded on first use: the command runs this file before it can do anything about Ctrl+C, and numpy loads slowly.

    def __getattr__(name: str) -> object:
        import svmviz.public as public

        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *globals()]
