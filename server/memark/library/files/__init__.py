"""Operations on whole Markdown files."""
