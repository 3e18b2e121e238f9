"""The settings that each kernel last had with these points, so that coming back to it brings them back."""

from PySide6.QtCore import QObject, Signal

from svmviz.learning.kernels import KERNELS, Gaussian, Kernel
from svmviz.ui.state.document import SceneDocument


class LastUsed(QObject):
    started_again = Signal()  # controls that remember a value of their own forget it

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self._document = document
        self._kernels: dict[str, Kernel] = {}
        self._remember()
        document.loaded.connect(self._forget)
        document.changed.connect(self._remember)

    def kernel(self, name: str) -> Kernel:
        return self._kernels.get(name) or KERNELS[name]()

    @property
    def others(self) -> list[Kernel]:
        """Those besides the scene's own that are worth remembering."""
        own = self._document.scene.kernel.name
        kept = [self._kernels[name] for name in KERNELS if name != own and name in self._kernels]
        return [
            kernel for kernel in kept if kernel.is_typed or isinstance(kernel, Gaussian) or kernel != type(kernel)()
        ]

    def start_again(self, kernels: list[Kernel]) -> None:
        self._kernels = {kernel.name: kernel for kernel in kernels}
        self._remember()
        self.started_again.emit()

    def _forget(self) -> None:
        self._kernels = {}

    def _remember(self) -> None:
        kernel = self._document.scene.kernel
        self._kernels[kernel.name] = kernel
