"""The document: typed blocks and charts, and the renderers that set them."""
