"""One agent at work: frames, tools, the rail and the model client."""
