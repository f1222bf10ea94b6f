"""What a check-in says and asks: the script's model, its reader and the bundled scripts."""
