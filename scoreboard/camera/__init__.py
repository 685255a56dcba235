"""Reads the table from pictures. This needs the extra `[camera]`, and the board's process never imports it.

A picture is an array of rows of blue, green and red bytes, as OpenCV gives it.
"""
