"""The broadcast's colours."""

BACKDROP = (6, 14, 16)
PLATE = (18, 34, 38)
RAISED = (32, 56, 60)
BAIZE = (12, 66, 48)
GOLD = (248, 196, 56)
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
SOFT = (200, 214, 212)
DIM = (140, 166, 164)
ALARM = (196, 28, 36)
FOUL = (255, 128, 120)
