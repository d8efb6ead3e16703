"""Results as documents, for the terminal, Markdown and HTML."""
