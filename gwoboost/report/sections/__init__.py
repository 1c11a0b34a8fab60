"""What the report says about the data and the results: its tables and figures."""
