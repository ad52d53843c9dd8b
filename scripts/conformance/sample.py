"""The shape of the project that a server is tried on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    files: dict[str, str]
    file: str
    """The file that is asked about, broken and mended."""
    fault: tuple[str, str] | None = None
    """A replacement in that file that the server must report."""
    use: str | None = None
    """`LINE:NAME` of a use of a symbol in that file."""
    declared: str | None = None
    """`FILE:LINE` of that symbol's declaration."""
    symbol: str | None = None
    """A name in that file's outline."""
    type_name: str | None = None
    """`LINE:NAME` of a type in that file."""
    packages: tuple[str, ...] = ()
    """What the project itself installs from npm."""
    helpers: tuple[str, ...] = ()
    """Programs from conda-forge that the server calls."""
    hovers: bool = True
    """Whether the server has something to say about that symbol."""
    formats: bool = True
    """False when formatting takes a program that does not come with the server."""
    beside: str | None = None
    """The server that takes the sample's other files, or that a linter works with."""
    checks_imports: bool = True
    """Whether the server reports a use whose declaration, in another file, is gone."""
    users: tuple[str, ...] = ()
    """Further files that use the symbol."""

    @property
    def declaring_file(self) -> str | None:
        return self.declared and self.declared.partition(":")[0]
