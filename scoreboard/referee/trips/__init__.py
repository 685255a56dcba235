"""Players who keep their own score say whose points, and how many.

A player has three rules: his button and then the balls or a number; his button and then FOUL; and MENU 1
and then the loser's button. This package makes those work however people press. `trips.py` follows each
trip to the board, and `side_key.py` has the table of what a side key means.
"""
