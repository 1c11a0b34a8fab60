"""What is kept on disk: the schema of each file, and the migration from each older format."""
