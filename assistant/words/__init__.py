"""Finding what a message mentions, and how it is put."""
