"""What WEKA printed or saved of its runs. `reader.read_runs` is the way in."""
