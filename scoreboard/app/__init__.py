"""The board as a running program: its parts wired together, as a service or from a script."""
