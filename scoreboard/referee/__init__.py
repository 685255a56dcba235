"""Turns keys and drops into calls. It reads no clock, because each input carries its time.

Five principles decide what an input means, and each has its place in the code.

1. Points go on the board as they are keyed. The board makes no guess about the balls that could later
   refuse, cap or end anything: `numbers.py`, and `as_keyed` in `scorer.py`.
2. A frame is a list of visits. Any of them can be put right, and the scores, breaks and records follow
   from the list: `visits.py` and `repairs.py`.
3. A key never answers a question that its presser cannot have seen. A question that nobody answers lapses
   to its least answer: `timeout` in `dialog.py`.
4. A trip is one person at one place. The wall and each phone never claim one another's keys: `trips/`.
5. People walk away. The next players get a clean board, with the last game one choice away: `pause.py`.
"""
