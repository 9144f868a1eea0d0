from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_output


def output_of(thing):
    """The output that a notebook gets for it."""
    return new_output("display_data", DisplayFormatter().format(thing)[0])
