"""Text from files, servers and users, made harmless for a terminal. A warm call imports this module."""

# Controls, the marks that reorder text, and the line separators of Unicode.
_HIDDEN = (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _HIDDEN if code != ord("\t")}


def one_line(text: str) -> str:
    """With controls, line breaks and a file name's undecodable bytes written out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return text.translate(_ESCAPES).encode(errors="backslashreplace").decode()


def visible(text: str) -> str:
    """Like `one_line`, but lines stay lines, ended by a line feed alone."""
    return "\n".join(map(one_line, text.replace("\r\n", "\n").split("\n")))
