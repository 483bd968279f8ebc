"""`replicate`: from claims and clues, through recipes and trials, to verdicts and one `Audit`.

The modules here are the engine. `outputs/` and `tables/` turn what the readers give into sets of claims for it, and
put its findings into words. `folders/` finds outputs and their data among many files.
"""
