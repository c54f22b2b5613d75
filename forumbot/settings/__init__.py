"""The files that an operator or a GM writes."""
