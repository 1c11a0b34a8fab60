"""The methods text, written from the record of what ran. Each file has one subsection."""
