"""What runs on the club's own computer: making a bundle, and preparing a card.

That computer may have Windows or macOS, so nothing here imports `files/`, `link/` or the installer.
"""
