"""Engine and Analysis, and the trainer: all that runs the kernel's searches."""
