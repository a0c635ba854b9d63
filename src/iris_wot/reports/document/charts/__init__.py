"""Charts: which kinds fit a section, what each shows, and its SVG."""
