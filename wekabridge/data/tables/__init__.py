"""CSV, TSV, workbooks and Parquet files."""
