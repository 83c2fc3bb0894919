"""Real failures that no note of the benchmark's library is about, made by running tools wrongly.

None of the commands uses the network. Those whose program is not installed are skipped.
"""

import os
import shutil
import subprocess
from pathlib import Path

_FILES = {
    "bad.c": "int main() { return x }\n",
    "link.c": "int f(); int main() { return f(); }\n",
    "header.c": "#include <nothing.h>\n",
    "bad.json": '{"a": 1,,}\n',
    "bad.py": "def f(:\n",
    "bad.js": "const = 3;\n",
    "bad.rs": 'fn main() { let x: i32 = "a"; }\n',
    "Bad.java": "class Bad { int x = ; }\n",
    "bad.sh": "if true; then\n",
    "notes.txt": "one\ntwo\n",
    "Makefile": "broken:\n\tfalse\n",
    "spaces.mk": "all:\n    true\n",
    "package.json": '{"name": "a", "version": "1.0.0", "scripts": {"fail": "exit 3"}}\n',
    "test_a.py": "import unittest\nclass T(unittest.TestCase):\n def test(self): self.assertEqual(1, 2)\n",
}

_COMMANDS = """\
cat absent.txt
ls absent
ls --colour
head -n many notes.txt
tail absent.log
wc --bytez notes.txt
sort -k0 notes.txt
cut notes.txt
tr a
uniq a b c
date -d someday
sleep soon
seq 1 two
chmod 999 notes.txt
chown nobody-here notes.txt
rmdir .
stat absent
du --max-depth=deep
df absent
dd if=absent of=out
diff notes.txt absent
find . -nmae x
find absent -name x
xargs -n 0 true
grep -E '(' notes.txt
grep -r x absent
awk '{print $1' notes.txt
awk -f absent.awk
sed -n 5q7 notes.txt
tar xf notes.txt
tar czf out.tgz absent
gzip -d notes.txt
base64 -d bad.c
sha256sum -c notes.txt
expr 1 / 0
bash bad.sh
bash -c 'set -u; echo $NOT_SET'
bash -c 'frobnicate --all'
bash -c 'source absent.sh'
bash -c ./notes.txt
make absent
make broken
make -f spaces.mk
gcc bad.c
gcc link.c
gcc header.c
gcc -std=c77 bad.c
rustc bad.rs
cargo build --offline
java Absent
java -jar absent.jar
java Bad.java
perl -e 'use Absent;'
perl -e 'print 1/0'
perl -e 'my $x = ;'
jq . bad.json
jq '.[' package.json
jq '.name.first' package.json
sqlite3 :memory: 'select * from users'
sqlite3 :memory: 'selec 1'
sqlite3 notes.txt 'create table a (b)'
node bad.js
node absent.js
node -e 'null.length'
node -e 'missing()'
node -e 'JSON.parse("{")'
node -e 'require("fs").readFileSync("absent")'
node --frobnicate
npm run fail --offline
npm ci --offline
python3 bad.py
python3 absent.py
python3 -c '1/0'
python3 -c 'float("abc")'
python3 -c 'int("abc")'
python3 -c '{}["key"]'
python3 -c '[][1]'
python3 -c 'None.split()'
python3 -c '"a" + 1'
python3 -c 'open("absent")'
python3 -c 'b"\\xff".decode()'
python3 -c 'from os import absent'
python3 -c 'import datetime; datetime.datetime.strptime("x", "%Y")'
python3 -c 'import re; re.compile("(")'
python3 -c 'import subprocess; subprocess.run("false", check=True)'
python3 -c 'a, b = 1, 2, 3'
python3 -m json.tool bad.json
python3 -m unittest test_a
git -C / status
git log
git show deadbeef
git reset --hard absent
git rev-parse --verify absent
git cherry-pick absent
git apply notes.txt
git mv absent other
git remote remove absent
git config nodot value
git stash pop
git blame absent
git describe
git clean
git worktree remove absent
git tag -d absent
git status --frobnicate
git rebase --abort
git merge --abort
git restore absent
git clone absent"""


def failures(folder: Path) -> list[tuple[str, str]]:
    """Each command that failed in `folder`, with what it printed."""
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    found = []
    for command in _COMMANDS.splitlines():
        if shutil.which(command.split()[0]):
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=folder,
                env=os.environ | {"LC_ALL": "C", "npm_config_update_notifier": "false"},
                input=b"",
                capture_output=True,
                timeout=60,
            )
            if done.returncode:
                found.append((command, (done.stdout + done.stderr).decode(errors="replace")))
    return found
