class CameraError(ValueError):
    """A file, a picture or a set of corners that cannot be read, worded for whoever gave it."""
