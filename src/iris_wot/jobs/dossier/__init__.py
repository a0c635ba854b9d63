"""`generate`, `charts` and `compliance` for a dossier. Its job's `fields` name the `Author` and the `Auditor`."""
