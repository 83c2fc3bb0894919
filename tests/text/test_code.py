import pytest

from memark.text.code.source_file import SourceFile


def digest(name, text, symbol=None):
    (piece,) = SourceFile(name, text.encode()).matching(symbol)
    return piece.digest


SYMBOLS = {
    "a.py": (
        "LIMIT = 3\n@cached\ndef f():\n    local = 1\n    def inner(): ...\nclass A:\n    size: int\n    def m(self): ...\ntype T = int\n",
        "LIMIT f f.inner A A.size A.m T",
    ),
    "a.js": (
        "export const f = () => { const local = 1; }, g = 2; class A { #n = 1; m() {} }\nmodule.exports.k = function () {}; const o = { p() {} }; function* h() {}",
        "f g A A.#n A.m k o o.p h",
    ),
    "a.ts": (
        "interface I { a: string; b(): void }\ntype U = 1; enum E { X }\nnamespace N { export function q() {} }\nabstract class C { abstract m(): void }",
        "I I.a I.b U E N N.q C C.m",
    ),
    "a.tsx": ("export function Page() { return <p>hi</p>; }", "Page"),
    "a.go": (
        "package a\nconst C = 1\ntype S[T any] struct{}\nfunc (s *S[T]) M() { var local = 1 }\nfunc F() {}\n",
        "C S S.M F",
    ),
    "a.rs": (
        "struct S<T>(T); impl<T> Tr for S<T> { fn m(&self) {} } mod n { const C: i32 = 1; } trait Tr { fn m(&self); }",
        "S S.m n n.C Tr Tr.m",
    ),
    "A.java": (
        "class A { int a; void m() { int local; } void m(int b) {} enum E { X } record R(int a) {} }",
        "A A.a A.m A.E A.E.X A.R",
    ),
}


@pytest.mark.parametrize("name", SYMBOLS)
def test_symbols_are_named_with_what_encloses_them(name):
    text, expected = SYMBOLS[name]
    assert list(SourceFile(name, text.encode()).symbols) == expected.split()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "def f(a,b):\n  return g(a,b)", "def f(\n\ta,\n\tb,\n):\n\treturn g(  # c\n\t\ta, b,\n\t)\n"),
        ("a.py", "x = 'it\\'s'", '\ufeffx = "it\'s"\r\n'),
        ("a.py", "x = 'a' 'b' f'{c}{{'", 'x = (\n f"ab{c}"\n "{"\n)'),
        ("a.py", "x = R'\\d' + u'\\xAB'", 'x = "\\\\d" + "\\xab"'),
        ("a.py", "if a:\n  # why\n  b()\n", "if a:\r  # why\r  b()\r"),
        ("a.py", "a = 1; b = 2", "a = 1\nb = \\\n 2"),
        ("a.py", "def f():\n  '''Old.'''\n  return a, b", "def f():\n  return (a, b)"),
        ("a.py", "for (a, b) in c: pass", "for a, b in c:\n    pass"),
        ("a.py", "with a as b, c as d: pass", "with (\n a as b,\n c as d,\n): pass"),
        ("a.py", "def f() -> list[int] | None: ...", "def f() -> (\n list[int] | None\n): ..."),
        ("a.py", "class A(): x = 0XFF + 1. + 1E5", "class A: x = 0xff + 1.0 + 1e5"),
        ("a.py", "from a import b, c", "from a import (\n b,\n c,\n)"),
        ("a.py", "x = a + b * c", "x = (a + (b * c))"),
        ("a.js", "const f = a => new X\nf({'k': 1.50})", 'const f = (a) => new X();\n/** c */ f({ k: 1.5, });'),
        ("a.js", "function f() { return a && b }", "function f() {\n  return (\n a && // c\n b\n );\n};"),
        ("a.ts", "type U = 'a' | 'b'; interface I { a: 1, b: 2 }", 'type U =\n | "a"\n | "b"\ninterface I { a: 1; b: 2; }'),
        ("a.tsx", "const a = <p id='x'>one two <b/></p>", 'const a = (\n<p id="x">\n one\n two{" "}\n{/* c */}<b />\n</p>\n);'),
        ("a.go", "package a\nfunc F() { if (x) { g(1, 2); h() } }", "package a\n\nfunc F() {\n\tif x { // c\n\t\tg(\n1,\n2,\n)\n\t\th()\n\t}\n}\n"),
        ("a.rs", "fn f() { match a { 1 => b, 2 => { return c } } v![1, 2] }", "/// c\nfn f() { match a { 1 => { b } 2 => { return c; } } v![1, 2,] }"),
        ("A.java", "class A { enum E { X } int m() { return g(x -> 1); } }", "class A {\n enum E { X,; }\n /** c */ int m() { return (g((x) -> 1)); } }"),
        ("a.json", '{"a":[1,2]}', '{\n  "a": [\n 1,\n 2]\n}\n'),
        ("a.yml", "a:\n  b: 1", "# c\na:\n\n    b:   1  # c\n"),
        ("a.c", "int f(){return 1;}", "int f() // c\n{\n  return 1; /* c */\n}"),
        ("a.md", "one two three", "one\ntwo three\n"),
    ],
)  # fmt: skip
def test_layout_and_comments_do_not_change_a_digest(name, before, after):
    assert digest(name, before) == digest(name, after)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "(a,) = b", "(a) = b"),
        ("a.py", "x[1,]", "x[1]"),
        ("a.py", "f((a, b))", "f(a, b)"),
        ("a.py", "f('a', 'b')", "f('a' 'b')"),
        ("a.py", "x = 'a b'", "x = 'a  b'"),
        ("a.py", "x = '# a'", "x = '# b'"),
        ("a.py", "x = 'a'", "x = b'a'"),
        ("a.py", "x = '{a}'", "x = f'{a}'"),
        ("a.py", "x = f'{a:.2f}'", "x = f'{a:.3f}'"),
        ("a.py", "x = r'\\n'", "x = '\\n'"),
        ("a.py", "x = 1", "x = 1.0"),
        ("a.js", "x = [1,,]", "x = [1,]"),
        ("a.js", "x = `a ${b}`", "x = `a  ${b}`"),
        ("a.js", "x = (a?.b).c", "x = a?.b.c"),
        ("a.js", "x = {k: 'v'}", "x = {k: v}"),
        ("a.js", "function f() { return\n1 }", "function f() { return 1 }"),
        ("a.js", "x = /a b/", "x = /a  b/"),
        ("a.go", "package a\nvar x = `a b`", "package a\nvar x = `a  b`"),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
        ("a.rs", "fn f() { v![0; 5] }", "fn f() { v![0, 5] }"),
        ("a.rs", "fn f() { (a,) }", "fn f() { (a) }"),
        ("A.java", "class A { void m() { for (a();;) {} } }", "class A { void m() { for (;;a()) {} } }"),
        ("a.yml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
        ("a.sh", "echo 'a #b'", "echo 'a #c'"),
        ("a.c", 'f("//a")', 'f("//b")'),
    ],
)  # fmt: skip
def test_a_change_of_meaning_changes_the_digest(name, before, after):
    assert digest(name, before) != digest(name, after)


@pytest.mark.parametrize(
    ("name", "symbol", "before", "after"),
    [
        ("a.py", "f", "@a\ndef f(): ...", "@b\ndef f(): ..."),
        ("a.ts", "m", "class A { @a m() {} }", "class A { @b m() {} }"),
        ("a.rs", "f", "#[a]\n// c\nfn f() {}", "#[b]\n// c\nfn f() {}"),
        ("a.go", "B", "package a\nconst (\nA = iota\nB\n)", "package a\nconst (\nA = iota\nX\nB\n)"),
        ("A.java", "m", "class A { void m() {} }", "class A { void m() {} void m(int a) {} }"),
    ],
)  # fmt: skip
def test_decorators_and_overloads_belong_to_a_symbol(name, symbol, before, after):
    assert digest(name, before, symbol) != digest(name, after, symbol)


def test_code_that_is_broken_or_deeply_nested_has_a_digest():
    deep = "x = " + "[" * 3000 + "1" + "]" * 3000
    assert digest("a.py", deep) != digest("a.py", deep.replace("1", "2"))
    assert digest("a.py", "def f(:\n 'a") != digest("a.py", "def f(:\n 'b")


def test_the_digests_that_users_have_stored_stay_valid():
    assert {name: digest(name, text) for name, (text, _) in SYMBOLS.items()} == {
        "a.py": "000503b5ed490642",
        "a.js": "66a822f8ed5acde0",
        "a.ts": "6eb5dec92820be09",
        "a.tsx": "000ba358c16aad1b",
        "a.go": "87dc16d54fe3376a",
        "a.rs": "419b757b5351d44a",
        "A.java": "e445c004f2873639",
    }
