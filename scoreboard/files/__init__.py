"""Reads and writes the data folder's files, so that a power cut loses nothing and damage is noticed."""
