"""The installed board, tested whole in a Debian guest under QEMU. docs/testing.md describes both guests."""
