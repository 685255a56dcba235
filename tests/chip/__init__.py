"""The firmware on an emulated RP2040: `make chip-test`."""
