"""The club's records: all that is worked out from the journals, and can be worked out again."""
