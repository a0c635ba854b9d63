"""Credit memos: a deal becomes a policy-checked memo. See docs/memos.md."""
