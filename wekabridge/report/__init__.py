"""Terminal tables, JSON, HTML, LaTeX and plots. Nothing here computes a measure."""
