"""The record of each match, from which everything else is worked out."""
