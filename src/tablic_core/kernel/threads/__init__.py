"""Running a job on several threads."""
