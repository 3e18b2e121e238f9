"""The one thing that pyproject.toml cannot say: docs/ is installed without its scripts."""

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithoutDocScripts(build_py):
    def find_package_modules(self, package: str, package_dir: str) -> list[tuple[str, str, str]]:
        return [] if package == "svmviz.docs" else super().find_package_modules(package, package_dir)


setup(cmdclass={"build_py": BuildWithoutDocScripts})
