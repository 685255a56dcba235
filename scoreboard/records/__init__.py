"""The club's records, worked out from the journals: web pages, spreadsheets and sheets."""
