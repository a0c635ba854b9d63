"""The job `pack`."""
