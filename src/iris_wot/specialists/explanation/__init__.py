"""The job `explanation`."""
