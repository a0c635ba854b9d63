"""One document of typed blocks, and its renderers: HTML, PDF and spreadsheets."""
