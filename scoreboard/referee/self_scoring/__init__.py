"""Players who keep their own score say whose points, and how many. Start with `rules.py`."""
