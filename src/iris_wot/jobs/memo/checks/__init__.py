"""What compliance holds a memo to. It takes every number from `credit.audit`, and none from the analysts or author."""
