"""Showing results: each becomes a document, which renderers turn into text, HTML or files. No measure is computed."""
