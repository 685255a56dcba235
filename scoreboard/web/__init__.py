"""The pages for phones, in a process of their own. `server.py` lists the parts.

Nothing here holds a rule of snooker or writes a journal: `link.py` asks the board.
"""
