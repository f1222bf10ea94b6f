"""The model that understands texts and check-in replies on this server, with no key and no download."""

from agent.local import texts


def warm_up() -> None:
    """Loads the model now, so that the first caller does not wait and a broken model folder shows at start-up."""
    texts.read("hello")
