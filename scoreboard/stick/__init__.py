"""The USB stick: the download onto it, the other tables' folders beside that, and restoring from it."""
