"""The five steps. `apply` is the one way in; docs/architecture.md follows a post through the folders."""
