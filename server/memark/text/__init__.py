"""Pure functions over Markdown: nothing here touches a file."""
