"""One writer for each format. Each turns a `Handout` into the bytes of its files, and escapes all text itself."""
