"""The download: the reports and the journals in a folder on someone's stick, and the way back from it."""
