"""Fouls: their questions, the verdict on a miss, amending one, and putting the balls back."""
