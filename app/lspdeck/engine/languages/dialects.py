"""Each language's outward shape, to tell where an edit can have an effect.

It decides only which files the servers are asked about. When in doubt, a rule here asks about more.
"""

import os
import re
from dataclasses import dataclass, replace

_NEVER = re.compile(r"(?!)")
_ALWAYS = re.compile(r"")


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str = ""
    is_data: bool = False
    """Its files do not break one another."""
    imports: re.Pattern[str] | None = None
    """An import statement, with what it names as group `module`. None: any file may see any other."""
    index_names: tuple[str, ...] = ()
    """File stems that are imported by their folder's name."""
    shares_folder: bool = False
    """Files in one folder see each other without an import."""
    unqualified_import: re.Pattern[str] | None = None
    """Where names of another folder need their package's in front: the import that lifts that."""
    is_global: re.Pattern[str] = _NEVER
    """Matches, from its start, a file whose names are seen without an import."""
    comment: re.Pattern[str] = re.compile(r"(//|/\*|\*[ /]|\*$)")
    directive: re.Pattern[str] = _NEVER
    """A comment that the compiler reads."""
    prose: re.Pattern[str] = _NEVER
    """A string of many lines, as a named group; or anything else in which its quotes mean nothing."""
    function_start: re.Pattern[str] = _NEVER
    header_end: re.Pattern[str] = re.compile(r"\{$")
    """Found in a header, without its parameters, whose next line is the first of a body."""
    declared_result: re.Pattern[str] = _NEVER
    """Matches such a header when it leaves nothing of the function's type to its body."""
    gives_result: re.Pattern[str] = _ALWAYS
    """What a type is inferred from, in the body of a function that does not declare it."""
    leaks: re.Pattern[str] = _NEVER
    """What shows from outside a body, whatever its header says."""
    keeps_bodies: re.Pattern[str] = _NEVER
    """Found in a file whose function bodies are compiled as part of the files that use them."""
    module_as_value: re.Pattern[str] | None = None
    """A whole module, named in group 1 by its import, that is then used other than to reach one name."""
    is_nominal: bool = False
    """Its values seldom stand in for an interface that their class does not name."""
    type_start: re.Pattern[str] = _NEVER
    conditional: re.Pattern[str] = _NEVER
    """The start of a block whose statements belong to the scope around it."""
    is_private: re.Pattern[str] = _NEVER
    """The start of a block that importers do not run."""
    declaration: re.Pattern[str] = _NEVER
    """The start of a statement that declares one name: the last group, after that of its receiver if any."""
    member: re.Pattern[str] = _NEVER
    """The same within a type, for a member that is used by its name."""
    effect: re.Pattern[str] = _NEVER
    """The start of a statement that declares nothing."""
    nameless: re.Pattern[str] = _NEVER
    """A statement whose effect reaches importers under names that it does not show."""
    keyword: re.Pattern[str] = _NEVER


_PYTHON = Dialect(
    "python",
    imports=re.compile(
        r"\bfrom[ \t]+(?P<module>[\w.]+)[ \t]+import[ \t]*(?P<names>\([^)]*\)|(?:\\\r?\n|[^\n#;])*)"
        r"|(?:^|[:;])[ \t]*import[ \t]+(?P<modules>(?:\\\r?\n|[^\n#;])*)",
        re.MULTILINE,
    ),
    index_names=("__init__",),
    comment=re.compile(r"#"),
    directive=re.compile(r"#\s*type:"),
    prose=re.compile(
        r'(?P<prose>"""(?:[^"\\]++|\\.|"(?!""))*+"""|'
        r"'''(?:[^'\\]++|\\.|'(?!''))*+''')"
        r"""|#[^\n]*|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""",
        re.DOTALL,
    ),
    function_start=re.compile(r"(async\s+)?def\s"),
    header_end=re.compile(r":(\s*#.*)?$"),
    declared_result=re.compile(r"(?!async).*\)\s*->|.*\)\s*->(?!.*Async)"),
    gives_result=re.compile(r"\b(return[ \t]+\S|yield\b|raise\b|exit\b|while True)"),
    leaks=re.compile(
        r"(?:^[ \t]*|[=:;] *)\(?(?:[\w.]+, *)*(?:self|cls)\.\w+(?:, *[\w.]+)*\)? *(?::[^\n]*\w|=(?!=))"
        r"|\b(?:as|for) self\.\w+|^\s*global\s",
        re.MULTILINE,
    ),
    is_nominal=True,
    type_start=re.compile(r"class\s"),
    conditional=re.compile(r"(if|try)\b"),
    is_private=re.compile(r"if __name__ == .__main__.:"),
    declaration=re.compile(r"(?:async\s+def|def|class|type)\s+(\w+)|(?!__all__|try\b|else\b)(\w+)\s*[:=]"),
    member=re.compile(r"(?:(?:async\s+)?def\s+|(?=\w+\s*[:=]))(?!__\w+__|try\b|else\b)(\w+)"),
    effect=re.compile(r"(?!__all__)[\w.]+\(|\"\"$|(assert|raise|pass)\b"),
    nameless=re.compile(r"\bimport\s*\*|^def __getattr__", re.MULTILINE),
    keyword=re.compile(
        "from|import|as|if|else|elif|try|except|def|class|return|in|is|not|and|or|for|pass|None|True|False|self"
    ),
)

_MODIFIERS = r"(?:(?:export|declare|abstract|async|public|private|protected|static|override|readonly)\s+)*"
_TYPESCRIPT = Dialect(
    "script",
    imports=re.compile(
        r"""(?:\b(?:import|export)\b[^;'"`=()]{0,8000}?\bfrom|\b(?:import|require)\s*\(?|<reference\s+path=)"""
        r"""\s*['"](?P<module>[^'"\n]+)['"]"""
    ),
    index_names=("index",),
    module_as_value=re.compile(
        r"\bimport\s+(?:type\s+)?\*\s+as\s+([\w$]+).*\n(?=(?s:.*?)(?<![\w$./-])\1(?![\w$./'\"-]))"
    ),
    is_global=re.compile(r"(?s).*?\bdeclare\s+(global|module)\b|(?!.*\b(import|export|exports|require)\b)"),
    directive=re.compile(r"///"),
    function_start=re.compile(
        rf"{_MODIFIERS}(?:(?:default\s+)?(?:async\s+)?function\b"
        r"|(?:const|let)\s+[\w$]+[^=]*=\s*(?:async\s*)?(?:function\b|[(<])"
        r"|(?:[gs]et\s+)?(?!(?:if|for|while|switch|catch|return|await)\b)[*#]?[\w$]+\s*[(<])"
    ),
    # A brace after a colon or an operator opens a type or a value, not a body.
    header_end=re.compile(
        r"^[^(]*\(\)\s*(:.*[\w\]>)](?<!=>)(?<!extends)(?<! is)\s*)?\{$"
        r"|^(export )?(const|let) [^=]*=[^=(]*\(\)[^=()]*=>\s*\{$"
    ),
    declared_result=re.compile(r"[^(]*\(\)\s*:"),
    gives_result=re.compile(r"\b(return[ \t]+[^;\s]|yield\b|throw\b)"),
    leaks=re.compile(r"\bthis\.[\w$]+\s*=(?!=)|\bexports\b"),
    type_start=re.compile(rf"{_MODIFIERS}class\s"),
    declaration=re.compile(
        rf"{_MODIFIERS}(?:function\*?|class|interface|type|(?:const\s+)?enum|namespace|const|let|var)\s+([\w$]+)"
    ),
    member=re.compile(rf"{_MODIFIERS}(?:[gs]et\s+)?(?!constructor|then\b)([\w$]+)\s*[(<]"),
    effect=re.compile(r"(?!Object\.|define\w*\(|if\b|for\b)[\w$.]+\("),
    nameless=re.compile(
        r"\bexport\s*(\*|=|default\b)|\bas\s+default\b|\{\s*default\b|\bmodule\.exports\b|@typedef|@callback|^<",
        re.MULTILINE,
    ),
    keyword=re.compile(
        "import|export|from|as|type|const|let|var|function|return|if|else|new|default|require|async|await"
        "|js|ts|true|false|null|undefined|this"
    ),
)
# JavaScript's types are written in its comments.
_JAVASCRIPT = replace(
    _TYPESCRIPT, directive=re.compile(r"///|.*@(param|returns?|type|typedef|template|property|callback)\b")
)

_GO = Dialect(
    "go",
    imports=re.compile(
        r'^[ \t]*(?:import[ \t]+)?(?:[\w.]+[ \t]+)?"(?P<module>[^"\s]+)"[ \t]*(?://|\r?$)', re.MULTILINE
    ),
    shares_folder=True,
    unqualified_import=re.compile(r'(?:^|[\s(;])\.\s*["`]'),
    directive=re.compile(r"//go:|// \+build"),
    function_start=re.compile(r"func\b"),
    declared_result=re.compile(r"(?!.*\b(struct|interface)\s*\{$)"),
    declaration=re.compile(
        r"func\s*\([^)]*?(\w+)(?:\[.*?\])?\)\s*(\w+)|(?:func|type|var|const)\s+(\w+)\b(?!,)"
    ),
    nameless=re.compile(r"^package\s", re.MULTILINE),
    keyword=re.compile("const|var|type|func|struct|iota|nil|string|int|error"),
)

_C = Dialect(
    "c",
    imports=re.compile(r"""^[ \t]*#[ \t]*(?:include|import)[ \t]*["<](?P<module>[^">\n]+)""", re.MULTILINE),
    function_start=re.compile(r"(?!.*\b(template|constexpr|consteval|auto|struct|class)\b)[\w:*&<>~ ]+\("),
    declared_result=_ALWAYS,
    keeps_bodies=re.compile(r"\btemplate\s*<"),
    leaks=re.compile(r"^\s*#\s*(define|undef|include)", re.MULTILINE),
    nameless=_ALWAYS,
)

_DATA = Dialect(is_data=True)
_UNKNOWN = Dialect(nameless=_ALWAYS, comment=_NEVER)

_BY_EXTENSION = {
    extension: dialect
    for extensions, dialect in (
        ("py pyi", _PYTHON),
        ("ts tsx mts cts", _TYPESCRIPT),
        ("js jsx mjs cjs vue svelte astro", _JAVASCRIPT),
        ("go", _GO),
        ("c h cc cpp cxx hpp hxx m mm", _C),
        ("json jsonc yaml yml md markdown html htm css scss sass less dockerfile sh bash zsh mod sum", _DATA),
    )
    for extension in extensions.split()
}


def dialect_of(path: str) -> Dialect:
    return _BY_EXTENSION.get(os.path.basename(path).rpartition(".")[2].lower(), _UNKNOWN)


def language_of(path: str) -> str:
    dialect = dialect_of(path)
    return dialect.name or os.path.splitext(path)[1].lower()
