class SomaliWebError(Exception):
    """A problem the user can mend. The message names the thing, the cause and the way out."""
