"""Commands. Each is a client of the HTTP API."""
