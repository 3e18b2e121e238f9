"""Every machine. A new one is a frozen dataclass on Machine, and an entry in `registry`."""
