"""Reads the table from pictures. This needs the extra `[camera]`, and the board's process never imports it.

A picture is an array of rows of blue, green and red bytes, as OpenCV gives it.
"""

import os

# OpenCV and FFmpeg would print their own complaints beside a refusal. They read these as they are loaded.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
