"""Members, designs, their XML and the conformance checks."""
