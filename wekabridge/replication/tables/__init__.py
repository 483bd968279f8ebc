"""`replicate` on a published table: the search for its protocol, and a verdict on each figure."""
