"""A spec gives the same output however it was typed and saved, and its text stays text."""

import json
import shutil
from pathlib import Path

from support import INCLUDES, NVCC, NVCC_STRICT, STRICT, Case, files_in, write

CLEAN = """\
doc: Grüße, 画像 🙂
arrays:
  a: {type: uint8, rows: 4, cols: W, border: clamp}
  b: {type: uint8, rows: 4, cols: W, border: 7}
params:
  k: float
ops:
  mix: |
    let t = k * a[i][j - 1]
    b = sat(t + b)
"""
AS_DATA = {
    "doc": "Grüße, 画像 🙂",
    "arrays": {
        "a": {"type": "uint8", "rows": 4, "cols": "W", "border": "clamp"},
        "b": {"type": "uint8", "rows": 4, "cols": "W", "border": 7},
    },
    "params": {"k": "float"},
    "ops": {"mix": "let t = k * a[i][j - 1]\nb = sat(t + b)"},
}
BODY = "let t = k * a[i][j - 1]\n    b = sat(t + b)"

VARIANTS = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "UTF-16 LE": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "no last newline": CLEAN.rstrip(),
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "comments": "# задание 🙂\n"
    + CLEAN.replace("}\n", "}  # 説明\n").replace("1]\n", "1] # يسار\n"),
    "document marks": f"%YAML 1.1\n---\n{CLEAN}...\n",
    "a closing ---": f"---\n{CLEAN}---\n",
    "quoted numbers": CLEAN.replace("4", '"4"').replace("7", "'7'"),
    "block style": CLEAN.replace(" {", "\n    ")
    .replace("}", "")
    .replace(", rows", "\n    rows")
    .replace(", cols", "\n    cols")
    .replace(", border", "\n    border"),
    "JSON": json.dumps(AS_DATA),
    "JSON with tabs": json.dumps(AS_DATA, indent="\t", ensure_ascii=False),
    "sorted keys": json.dumps(AS_DATA, sort_keys=True),
    "a merge": CLEAN.replace("a: {", "a: &a {").replace(
        "b: {type: uint8, rows: 4, cols: W", "b: {<<: *a"
    ),
    "letter case": CLEAN.replace("arrays", "Arrays")
    .replace("type: uint8", "TYPE: UInt8")
    .replace("clamp", "Clamp"),
    "other spellings": CLEAN.replace("uint8", "unsigned char").replace(
        "k: float", "k: {type: f32}"
    ),
    "spacing": CLEAN.replace(BODY, "let t=k*\n      a[ i,j-1 ] ;b=sat( t+b );"),
    "a folded block": CLEAN.replace("|", ">"),
    "a plain scalar over two lines": CLEAN.replace(" |", ""),
    "an op as a mapping": CLEAN.replace(
        f"|\n    {BODY}", '{do: "let t = k * a[i][j - 1]; b = sat(t + b)"}'
    ),
}

TRAPS = [
    "ends */ int broken; /* here",
    "a trailing backslash \\",
    "a trigraph ??/",
    "two\nlines\n\n#error and a third",
    "{{name}} {% end %} {# #}",
    'größe 画像 🙂 """ \\N \u202e',
    "*\\\n/ %s",
]


class SavedFiles(Case):
    def test_variants_give_the_same_output(self):
        self.generate("-o", "clean", write("mix.yaml", CLEAN))
        for name, content in VARIANTS.items():
            with self.subTest(name):
                self.assertNotEqual(content, CLEAN)
                self.generate("-o", f"{name}/out put", write(f"{name}/mix.yaml", content))
                self.assertEqual(files_in(f"{name}/out put"), files_in("clean"))


class TextStaysText(Case):
    def check_compiles(self, spec):
        shutil.rmtree("generated", ignore_errors=True)
        self.generate("--test", "--python", "--", spec)
        for path in Path("generated").iterdir():
            if path.suffix == ".py":
                compile(path.read_text("utf-8"), "module", "exec")
            elif path.suffix == ".c":
                self.run_program("cc", "-std=c11", "-fsyntax-only", *STRICT, *INCLUDES, path)

    def test_a_lone_tag_before_quotes_or_a_key_means_nothing(self):
        plain = '"arrays": {"a": {"type": "int", "rows": "1", cols: 2}}'
        self.generate("-o", "plain", write("mix.yaml", plain))
        tagged = '! "arrays": ! {! "a": {"type": ! "int", "rows": ! "1", ! cols: 2}}'
        self.generate("-o", "tagged", write("mix.yaml", tagged))
        self.assertEqual(files_in("tagged"), files_in("plain"))

    def test_docs(self):
        for trap in TRAPS:
            with self.subTest(trap):
                spec = json.loads(json.dumps(AS_DATA))
                spec["doc"] = spec["arrays"]["a"]["doc"] = trap
                spec["params"]["k"] = {"type": "float", "doc": trap}
                spec["ops"]["mix"] = {"do": spec["ops"]["mix"], "doc": trap}
                self.check_compiles(write("mix.yaml", json.dumps(spec, ensure_ascii=False)))
                if "{{" in trap:
                    self.assertEqual(Path("generated/mix.h").read_text().count(trap), 4)

    def test_file_names(self):
        names = [
            "my spec",
            "2d",
            "-dash",
            "a*",
            'quo"te',
            "it's",
            "back\\",
            "new\nline",
            "größe",
            "{{name}}",
            "what??",
            "a.b",
        ]
        for name in names:
            with self.subTest(name):
                self.check_compiles(write(f"{name}.yaml", CLEAN))
        if NVCC:
            self.generate(write("x*\n\\.yaml", CLEAN))
            source = shutil.copy("generated/x*\n\\.cu", "plain.cu")
            self.run_program(NVCC, *NVCC_STRICT, *INCLUDES, "-c", source)
