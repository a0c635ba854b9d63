"""An import's life: gather its files, draft their catalog, and load that as any other. It starts in `bring`."""
