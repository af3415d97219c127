"""Handouts: a document model, what fills it (derivations, notes, exercises, figures) and a writer for each format."""
