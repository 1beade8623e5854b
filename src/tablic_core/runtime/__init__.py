"""What the kernel needs from the system: the build for this processor, threads, signals and files."""
