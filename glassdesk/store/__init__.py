"""The DuckDB file: schema, queries and exports."""
