"""The sentences of the jobs that do not state typed claims yet. It goes with the last of them."""
