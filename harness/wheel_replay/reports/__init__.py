"""Results as people and programs read them: terminal text, JSON, JUnit, Markdown and HTML."""
