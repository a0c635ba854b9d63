"""OpenTelemetry spans, into ClickHouse and back."""
