- id: symbolic-it
  name: symbolic-it
  description: Check the mathematics in Markdown, LaTeX and notebooks
  entry: symbolic-it check --force-exclude
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|myst|tex|ltx|latex|ipynb)$
