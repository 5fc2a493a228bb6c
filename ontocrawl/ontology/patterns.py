"""Users' regular expressions. They run on RE2, in linear time, since they meet text that anyone may have written."""

from typing import Any


def compile_linear(pattern: str | bytes) -> Any:
    """Compile a pattern, or raise ValueError with RE2's reason."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from error
