"""Reading and changing a setting by its name, whether it is the machine's or the kernel's."""

from svmviz.scene.scene import Scene


def setting_of(scene: Scene, name: str) -> float | None:
    owners = (part for part in (scene.machine, scene.kernel) if name in part.parameters())
    return next((getattr(owner, name) for owner in owners), None)


def with_setting(scene: Scene, name: str, value: float) -> Scene:
    return scene.but(kernel=scene.kernel.with_setting(name, value), machine=scene.machine.with_setting(name, value))
