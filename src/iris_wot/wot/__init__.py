"""The platform. It knows nothing of banking."""
