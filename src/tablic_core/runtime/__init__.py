"""What the core needs from the system: the build for this processor, threads, locks, signals and files."""
