"""What tests and the checks in scripts/ share: real WEKA as the reference, and synthetic data."""
