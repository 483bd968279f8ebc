"""CSV, TSV, xlsx and Parquet files."""
