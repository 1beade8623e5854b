AVAILABLE: tuple[str, ...]
KERNEL: str
