"""One form for each change that a page can ask of the gate."""
