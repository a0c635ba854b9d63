"""Word and PowerPoint. `flow` and `charts` say what is on the page; `word` and `slides` put it there."""
