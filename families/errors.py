class InputError(Exception):
    """A mistake in what a person gave us. The message is one line, names the cause and is fit to show them."""
