"""The pages: chat, review and traces. They only read; what changes a run goes through the API, as for any client."""
