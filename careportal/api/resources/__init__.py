"""Each module holds the shapes and the addresses of one kind of record."""
