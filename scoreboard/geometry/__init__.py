"""Where the balls are, and what follows from that. This is plain Python, which needs no camera.

Places are millimetres from the centre spot: y runs toward the black, and x toward the yellow's side.
"""
