"""The job `memo`."""
