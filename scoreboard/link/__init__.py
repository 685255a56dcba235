"""How other processes reach the running board: one Unix socket. The board's end is `app/link_server.py`."""
