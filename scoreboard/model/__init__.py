"""The plain data that the parts pass to one another, and the pure functions that they share."""
