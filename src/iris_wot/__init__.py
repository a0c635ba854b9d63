"""IRIS: a web-of-trust multi-agent platform that turns banking questions into audited reports."""
