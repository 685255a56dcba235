"""What the referee makes of a camera. With no camera, nothing here has any effect.

`memory.py` keeps the last few strokes. `judging.py` finds the stroke that a NOHIT is about, and says
whether the board may rule on it. `showing.py` adds what the camera knows to the view. None of them searches
for a way: each layout arrives with its ways.
"""
