AVAILABLE: tuple[str, ...]
KERNEL: str

__pyx_capi__: dict[str, object]
