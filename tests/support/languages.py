"""One small project in each language, all of the same shape, so that every server takes the same cases.

`library` defines `total(a, b)`, a type `Box` with a field `size`, and `make()`, which returns a `Box`.
Each user calls `total` once. `wrapper` hands on `make()`, and `far` reads `size` without naming the others.
"""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    library: str
    user_path: str
    user_text: str
    far: str
    files: dict
    comment: str
    good_call: str = "total(1, 2)"
    bad_call: str = "total(1)"
    signature: tuple = ()
    """What to replace in the library to give `total` a third parameter."""
    field: tuple = ()
    """What to replace, everywhere in the library, to rename `size`."""
    result: tuple = ()
    """What to replace in the library to make `total` return a `Box`."""

    def user(self, number):
        return self.user_path.format(n=number)

    def project(self, root, users):
        return {
            **self.files,
            **self.manifest(root, users),
            **{self.user(n): self.text(n) for n in range(users)},
        }

    def text(self, number):
        return self.user_text.replace("{n}", str(number))

    def manifest(self, root, users):
        """The files that must list the users."""
        if self.library.endswith(".rs"):
            modules = ["library", "wrapper", "far", *(f"user{n}" for n in range(users))]
            return {"src/lib.rs": "".join(f"pub mod {module};\n" for module in modules)}
        if self.library.endswith(".h"):
            sources = ["far.c", *map(self.user, range(users))]
            entries = [
                {"directory": str(root), "file": name, "arguments": ["cc", "-c", name]} for name in sources
            ]
            return {"compile_commands.json": json.dumps(entries)}
        return {}


PYTHON = Language(
    "shop/library.py",
    "shop/user{n}.py",
    "from shop.library import total\n\n\ndef use{n}() -> int:\n    return total(1, 2)\n",
    "shop/far.py",
    {
        "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
        "shop/__init__.py": "",
        "shop/library.py": (
            "def total(a: int, b: int) -> int:\n    return a + b\n\n\n"
            "class Box:\n    size: int = 0\n\n    def grow(self) -> int:\n        return self.size + 1\n\n\n"
            "def make() -> Box:\n    return Box()\n"
        ),
        "shop/wrapper.py": "from shop.library import make\n\nparcel = make()\n",
        "shop/far.py": "from shop.wrapper import parcel\n\nprint(parcel.size)\n",
    },
    "#",
    signature=("b: int)", "b: int, c: int)"),
    field=("size", "width"),
    result=("-> int:\n    return a + b", '-> "Box":\n    return Box()'),
)

TYPESCRIPT = Language(
    "src/library.ts",
    "src/user{n}.ts",
    'import { total } from "./library";\n\nexport function use{n}(): number {\n  return total(1, 2);\n}\n',
    "src/far.ts",
    {
        "package.json": '{"name": "shop"}',
        "tsconfig.json": '{"compilerOptions": {"strict": true, "lib": ["es2020"]}, "include": ["src"]}',
        "src/library.ts": (
            "export function total(a: number, b: number): number {\n  return a + b;\n}\n\n"
            "export class Box {\n  size = 0;\n  grow(): number {\n    return this.size + 1;\n  }\n}\n\n"
            "export function make(): Box {\n  return new Box();\n}\n"
        ),
        "src/wrapper.ts": 'import { make } from "./library";\n'
        "\nexport function parcel() {\n  return make();\n}\n",
        "src/far.ts": 'import { parcel } from "./wrapper";\n\nexport const seen = parcel().size;\n',
    },
    "//",
    signature=("b: number)", "b: number, c: number)"),
    field=("size", "width"),
    result=("): number {\n  return a + b;", "): Box {\n  return new Box();"),
)

GO = Language(
    "library.go",
    "user{n}.go",
    "package shop\n\nfunc Use{n}() int {\n\treturn total(1, 2)\n}\n",
    "far/far.go",
    {
        "go.mod": "module example.com/shop\n\ngo 1.22\n",
        "library.go": (
            "package shop\n\nfunc total(a int, b int) int {\n\treturn a + b\n}\n\n"
            "type Box struct {\n\tSize int\n}\n\nfunc (b *Box) grow() int {\n\treturn b.Size + 1\n}\n\n"
            "func Make() Box {\n\treturn Box{}\n}\n"
        ),
        "wrapper/wrapper.go": 'package wrapper\n\nimport "example.com/shop"\n\nvar Parcel = shop.Make()\n',
        "far/far.go": 'package far\n\nimport "example.com/shop/wrapper"\n\nvar Seen = wrapper.Parcel.Size\n',
    },
    "//",
    signature=("b int)", "b int, c int)"),
    field=("Size", "Width"),
    result=("int {\n\treturn a + b", "Box {\n\treturn Box{}"),
)

RUST = Language(
    "src/library.rs",
    "src/user{n}.rs",
    "use crate::library::total;\n\npub fn use{n}() -> i32 {\n    total(1, 2)\n}\n",
    "src/far.rs",
    {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
        ".gitignore": "/target\nCargo.lock\n",
        "src/library.rs": (
            "pub fn total(a: i32, b: i32) -> i32 {\n    a + b\n}\n\n"
            "pub struct Box {\n    pub size: i32,\n}\n\n"
            "impl Box {\n    pub fn grow(&self) -> i32 {\n        self.size + 1\n    }\n}\n\n"
            "pub fn make() -> Box {\n    Box { size: 0 }\n}\n"
        ),
        "src/wrapper.rs": "pub use crate::library::make as parcel;\n",
        "src/far.rs": "pub fn seen() -> i32 {\n    crate::wrapper::parcel().size\n}\n",
    },
    "//",
    signature=("b: i32)", "b: i32, _c: i32)"),
    field=("size", "width"),
    result=("i32 {\n    a + b", "Box {\n    Box { size: a + b }"),
)

C = Language(
    "library.h",
    "user{n}.c",
    '#include "library.h"\n\nint use{n}(void) {\n  return total(1, 2);\n}\n',
    "far.c",
    {
        ".gitignore": ".cache\n",
        "library.h": (
            "struct Box {\n  int size;\n};\n\n"
            "inline int total(int a, int b) {\n  return a + b;\n}\n\nstruct Box make(void);\n"
        ),
        "wrapper.h": '#include "library.h"\n\n#define PARCEL make()\n',
        "far.c": '#include "wrapper.h"\n\nint seen(void) {\n  return PARCEL.size;\n}\n',
    },
    "//",
    signature=("int b)", "int b, int c)"),
    field=("size", "width"),
    result=(
        "int total(int a, int b) {\n  return a + b;",
        "struct Box total(int a, int b) {\n  return (struct Box){a + b};",
    ),
)

LANGUAGES = {
    "ty": PYTHON,
    "pyright-langserver": PYTHON,
    "typescript-language-server": TYPESCRIPT,
    "typescript-native": TYPESCRIPT,
    "gopls": GO,
    "rust-analyzer": RUST,
    "clangd": C,
}
