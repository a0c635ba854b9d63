"""A committee pack: saved questions and limits, for one period. See docs/packs.md."""
