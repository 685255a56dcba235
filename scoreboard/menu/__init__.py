"""The menu: all that is not a stroke, on the keys alone."""
