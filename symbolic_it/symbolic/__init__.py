"""The SymPy front end. Importing anything here imports SymPy, which text in and text out never needs."""
