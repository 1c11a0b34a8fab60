"""From a file to numbers: file → grid → table → dataset → split."""
