"""What the club keeps besides matches: the roster, house settings, calibration and date."""
