"""`replicate` on many files: finding outputs, scripts and data, pairing them, and keeping the verdicts."""
