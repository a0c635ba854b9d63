"""The banking members' tools and rule-based behaviour."""
