"""`crosscheck`: a port beside its WEKA reference, and experiments that explain the gap."""
