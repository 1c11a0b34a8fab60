"""From saved trials to tables and tests."""
