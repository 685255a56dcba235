"""Installing, upgrading and removing the board.

Everything that can be refused is checked before anything changes. Each version of the program gets a
virtual environment of its own, and one link says which is in use, so an upgrade that fails leaves the
board as it was. The first install runs on the system's bare Python, so the only library that may be
imported is the one that `program.provide_decoder` provides.
"""
