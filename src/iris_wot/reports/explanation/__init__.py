"""An explanation: where the change in a metric sits. See docs/explanations.md."""
