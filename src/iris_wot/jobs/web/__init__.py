"""What the banking web declares to the hive: its inputs, services, findings, diffs and evidence."""
