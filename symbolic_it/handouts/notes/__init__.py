"""An author's own notes as a handout. Pandoc converts prose and structure; formulas, numbers and files stay with us."""
