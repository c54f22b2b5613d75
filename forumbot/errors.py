"""The error that the command line shows without a traceback."""


class UserError(Exception):
    """Its message names the place and the fix."""
