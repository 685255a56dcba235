"""Colour pockets: naming a ball from its readings, and teaching each pocket the balls."""
