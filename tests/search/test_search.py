import os
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memark.search.engine import search
from memark.search.prompts import judge
from memark.store import settings as saved
from tests.support.world import record


def fill(world, *texts, path="MEMORY.md"):
    world.write(path, *(record(n, f"## {text}") for n, text in enumerate(texts, 1)))


def found(world, query, **options):
    return [hit["title"] for hit in world.op("search", query=query, **options)["hits"]]


def marked(hit, text="snippet", ranges="ranges"):
    return [hit[text][span["start"] : span["end"]] for span in hit[ranges]]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("检查账号权限配置", "权限"),
        ("先跑make-lint再提交", "lint"),
        ("先跑make-lint再提交", "提交"),
        ("先拿到锁再写", "锁"),
        ("这样做的目的", "目的"),
        ("部署之前检查权限", "部署 权限 打印机"),
        ("キャッシュ削除手順", "キャッシュ"),
        ("ｷｬｯｼｭ削除手順", "キャッシュ"),
        ("キャッシュを削除する手順", "キャッシュの削除"),
        ("캐시를 삭제하는 방법", "캐시"),
        ("วิธีล้างแคชของระบบ", "แคช"),
        ("कैश हटाने का तरीका", "तरीका"),
        ("Meet at the café", "CAFE"),
        ("Meet at the cafe\u0301", "café"),
        ("Die Straße ist gesperrt", "strasse"),
        ("Очистить кэш → готово", "КЭШ"),
        ("ＡＰＩ　ｇａｔｅｗａｙ", "gateway"),
        ("We are deploying twice daily", "deployments"),
        ("She wrote the parser", "writing"),
        ("The team’s calendar", "team"),
        ("Call get_user_name first", "getUserName"),
        ("Call getUserName first", "get_user_name"),
        ("Call getUserName first", "getusername"),
        ("The HTTPServer class", "server"),
        ("Hosted on GitHub", "github"),
        ("Artifacts go to build/output/app.js", "build/output"),
        ("Written in C++17", "c++"),
        ("Needs python3", "python"),
        ("⚠️careful", "careful"),
        ("L'authentification passe par LDAP", "authentification"),
        ("Le jeton d’accès expire", "l'accès"),
        ("Il nome dell'utente", "utente"),
        ("Sunucu Ankara'da", "ankara"),
        ("Ask O'Brien", "obrien"),
        ("Миграции запускаются вручную", "миграция"),
        ("Поднять новый сервер", "новые"),
        ("Οι διακομιστές είναι εδώ", "διακομιστής"),
        ("تشغيل الخادم", "خادم"),
        ("फ़ाइलें हटाएँ", "फ़ाइल"),
        ("Fixed in 3f2a9c1e7b5d4a6f8e0c2b1d9a7f5e3c1b0d8a6e", "3f2a9c1"),
        ("Fixed in 3f2a9c1e7b5d4a6f8e0c2b1d9a7f5e3c1b0d8a6e", "what did 3F2A9C1E fix"),
        ("Fixed in 3f2a9c1e", "3f2a9c1e7b5d4a6f8e0c2b1d9a7f5e3c1b0d8a6e"),
    ],
)
def test_words_are_found_however_they_are_written(world, text, query):
    fill(world, f"Wanted\n\n{text}", "Other\n\nNothing of interest, 别无其他")
    [hit] = world.op("search", query=query)["hits"]
    assert hit["title"] == "Wanted"
    assert hit["ranges"]


def test_languages_named_c_are_told_apart(world):
    fill(world, "In C", "In C++", "In C#")
    assert [found(world, query) for query in ("c", "C++", "c#")] == [
        ["In C"],
        ["In C++"],
        ["In C#"],
    ]


@pytest.mark.slow
@settings(max_examples=80)
@given(
    st.text(max_size=30) | st.text("\"'*()^:-+#_{} aAND权のー\u0301\u3099\0", max_size=12),
    st.booleans(),
)
@example("can't", True)
@example('"open', False)
@example("a AND", True)
@example("NEAR(", False)
@example("*", True)
@example("title_terms: x", False)
@example("_", True)
@example("word " * 100_000, True)
@example("".join(map(chr, range(0x4E00, 0x6000))), False)
def test_no_text_is_an_error_as_a_query_or_in_a_memory(world, query, prefix):
    fill(world, "Open a door\n\n权限 " + query[:50].replace("\0", ""))
    for hit in world.op("search", query=query, prefix=prefix)["hits"]:
        assert all(marked(hit))
    judge(world.library.index, world.library.settings(), query + "\ud800")


def test_a_title_outranks_a_tag_which_outranks_the_body(world):
    world.write(
        "MEMORY.md",
        record(1, "## Body\n\nzebra one two", tags=["six"]),
        record(2, "## Tag\n\nthree four five", tags=["zebra"]),
        record(3, "## Zebra\n\nseven eight nine", tags=["ten"]),
    )
    assert found(world, "zebra") == ["Zebra", "Tag", "Body"]


def test_among_equals_pinned_comes_first_and_then_the_latest(world):
    world.write(
        "MEMORY.md",
        record(1, "## Old\n\nzebra", created="2026-01-01"),
        record(2, "## Pinned\n\nzebra", created="2025-01-01", pinned=True),
        record(3, "## New\n\nzebra", created="2026-02-01"),
    )
    assert found(world, "zebra") == ["Pinned", "New", "Old"]


def test_a_synonym_finds_and_ranks_below_the_word_itself(world):
    fill(world, "One\n\nremove it", "Two\n\ndelete it", "Three\n\ndelete that")
    assert found(world, "delete")[2] == "One"
    assert sorted(found(world, "删除")) == ["One", "Three", "Two"]


def test_the_users_synonyms_work_from_the_next_search(world):
    fill(world, "夜间任务\n\n凌晨跑批处理", "Mascot\n\nThe blue whale")
    assert found(world, "夜活") == found(world, "Wally") == []
    saved.save(
        world.library.layout, {"synonyms": [["夜活", "批处理"], ["wally", "blue whale"], ["", "*"]]}
    )
    assert found(world, "夜活") == ["夜间任务"]
    assert found(world, "Wally") == ["Mascot"]


@pytest.mark.slow
def test_every_stage_of_typing_a_word_finds_it(world):
    for word in (
        "configuration",
        "deployments",
        "running",
        "policies",
        "theme",
        "настройками",
        "работающими",
    ):
        fill(world, f"Wanted\n\n{word}")
        for size in range(1, len(word) + 1):
            assert found(world, word[:size], prefix=True) == ["Wanted"], word[:size]
    assert found(world, "them") == found(world, "them ", prefix=True) == []


def test_a_title_made_of_stop_words_can_be_found(world):
    fill(world, "To do\n\nBuy stamps", "How to ship")
    assert found(world, "to do") == ["To do"]


def test_the_snippet_is_the_passage_with_most_of_the_query(world):
    filler = "Some other words 😀 stand here. " * 20
    fill(world, f"Zebra facts\n\nA zebra. {filler}The zebra\ncrossing is painted. {filler}")
    [hit] = world.op("search", query="zebras crossing")["hits"]
    assert marked(hit) == ["zebra", "crossing"]
    assert marked(hit, "title", "titleRanges") == ["Zebra"]
    assert hit["snippet"][0] == hit["snippet"][-1] == "…"
    assert 100 <= len(hit["snippet"]) <= 122


def test_only_the_matching_characters_of_chinese_are_marked(world):
    fill(world, "笔记\n\n" + "别的内容" * 50 + "检查账号权限配置" + "别的内容" * 50)
    assert marked(world.op("search", query="账号权限")["hits"][0]) == ["账号权限"]


def test_a_snippet_never_shows_a_secret(world):
    fill(world, "Token\n\nThe zebra token is ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6")
    assert "aB3dE6" not in world.op("search", query="zebra")["hits"][0]["snippet"]


@pytest.mark.slow
def test_what_is_searched_by_default_and_on_request(world):
    world.op("add", title="Ours zebra", project=True, folder="Zoo", tags=["wild"])
    key = world.library.project().key
    world.write("MEMORY.md", record(1, "## Global zebra"), record(2, "## Off zebra", enabled=False))
    world.write("workspaces/other/MEMORY.md", record(3, "## Theirs zebra"))
    world.write(f"workspaces/{key}/2026-01-02.md", record(4, "## Logged zebra"))
    for number, shelf in enumerate(("inbox", "archive", "trash"), 5):
        world.write(f"{shelf}.md", record(number, f"## {shelf} zebra", home={}))

    def seen(**options):
        return {title.split()[0] for title in found(world, "zebra", **options)}

    usual = {"Ours", "Global", "Logged"}
    assert seen() == usual
    assert seen(includeArchived=True) == usual | {"archive"}
    assert seen(includeDisabled=True) == usual | {"Off"}
    assert seen(allProjects=True) == usual | {"Theirs"}
    assert seen(shelf="trash") == {"trash"}
    assert seen(projectKey="other") == {"Theirs"}
    assert seen(scope="global") == {"Global"}
    assert seen(folder="Zoo") == seen(tags=["wild"]) == {"Ours"}
    assert seen(journal="log") == {"Logged"}
    assert seen(limit=0) == set()
    assert world.refusal("search", query="zebra", limit=-1).code == "bad-request"
    assert "Logged zebra  [log, unreviewed]" in world.run("search", "zebra").stdout


def test_a_file_saved_by_a_rename_is_searched_as_it_is_now(world):
    fill(world, "Note\n\nzebra")
    assert found(world, "zebra") == ["Note"]
    fill(world, "Note\n\nokapi", path="draft.tmp")
    os.replace(world.root / "draft.tmp", world.root / "MEMORY.md")
    assert (found(world, "zebra"), found(world, "okapi")) == ([], ["Note"])


def test_scores_after_edits_are_those_of_a_new_index(world):
    fill(world, "Alpha\n\nzebra okapi", "Beta\n\nzebra 权限", "Gamma\n\nzebra zebra")
    found(world, "zebra")
    fill(world, "Alpha\n\nokapi", "Beta\n\nzebra 权限", "Gamma\n\nzebra of the plains", "Delta")
    before = world.op("search", query="zebra okapi 权限")
    world.library.index.close()
    os.remove(world.library.index.path)
    scores = [
        [(hit["id"], hit["score"]) for hit in result["hits"]]
        for result in (before, world.op("search", query="zebra okapi 权限"))
    ]
    assert scores[0] == scores[1] != []


@pytest.mark.slow
def test_the_best_match_is_found_behind_thousands_that_share_its_words(world):
    crowd = (
        f"Item{n}\n\n{'red' if n % 2 else 'blue'} paint, tin {n} on the shelf" for n in range(3000)
    )
    fill(world, "Both\n\nred and blue", "Paint\n\nWhere to buy it", "Rare\n\nokapi", *crowd)
    assert found(world, "red blue")[0] == "Both"
    assert found(world, "paint")[0] == "Paint"
    assert found(world, "red okapi")[0] == "Rare"
    assert len(found(world, "shelf", limit=300)) == 300
    world.write("MEMORY.md", record(5000, "## Kept\n\nshelf", pinned=True), world.read("MEMORY.md"))
    world.library.index.rebuild()
    assert found(world, "shelf", pinned=True) == ["Kept"]


def test_a_log_entry_is_read_with_its_neighbours_and_unrelated_memories_are_not(world):
    texts = (
        "Morning\n\nStarted the import",
        "Noon\n\nIt crashed badly halfway",
        "A1\n\nx",
        "A2\n\ny",
        "A3\n\nEditor crashed",
    )
    fill(world, *texts)
    assert found(world, "import crashed") == ["Morning", "A3", "Noon"]
    (world.root / "workspaces/shop").mkdir(parents=True)
    os.replace(world.root / "MEMORY.md", world.root / "workspaces/shop/2026-01-02.md")
    assert found(world, "import crashed", allProjects=True) == ["Morning", "Noon", "A3"]


@pytest.mark.slow
def test_the_command_and_the_function_behind_the_tools_agree(world):
    fill(world, "Кэш → zebra", "Two\n\nzebra crossing", "Three\n\ncrossing")
    environment = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    hits = world.json("search", "zebra crossing", env=environment)["hits"]
    world.library.refresh()
    direct = search(world.library.index, world.library.settings(), "zebra crossing")
    assert [(hit["title"], hit["snippet"]) for hit in hits] == [
        (hit.entry.title, hit.snippet) for hit in direct
    ]
    assert len(hits) == 3


def test_what_the_hook_imports_stays_light():
    code = "import sys, memark.search.engine, memark.search.topics; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"attrs", "numpy", "click", "hashlib", "markdown_it"} & set(loaded.stdout.split())


@pytest.mark.parametrize(
    ("right", "wrong", "query"),
    [
        ("10.0.12.7", "10.7.12.0", "10.0.12.7"),
        ("10.0.12.7:5432", "10.7.12.0:5432", "which host is 10.0.12.7?"),
        ("10.0.12.7", "10.0.12.70 and 10.0.12.71 and 7", "10.0.12.7"),
        ("10.0.12.7", "12.0.10.7", "10.0.12"),
        ("v1.2.3", "3.2.1", "1.2.3"),
        ("1.2.3", "v1.3.2", "v1.2.3"),
        ("python3.11", "11.3", "3.11"),
        ("2026-01-02", "2026-02-01", "2026/01/02"),
        ("升级到2.10版", "10.2版", "2.10"),
    ],
)
def test_the_order_of_the_numbers_in_an_address_a_version_or_a_date_counts(
    world, right, wrong, query
):
    fill(world, f"Wanted\n\n{'Some long story. ' * 10}It is {right}.", f"{wrong}\n\n{wrong}")
    assert found(world, query)[0] == "Wanted"


ID = "mem_7f8f6a45e27b45a09bcfd76f93acfd70"


@pytest.mark.parametrize(
    "query", [ID, ID[:12], ID[4:12], ID.upper(), f"what does ({ID[:12]}) say?"]
)
def test_a_memory_is_found_by_its_id_before_those_that_mention_it(world, query):
    world.write("MEMORY.md", f"<!-- memory:{ID} -->\n## Wanted\n", record(1, f"## Ref\n\nSee {ID}"))
    assert found(world, query)[0] == "Wanted"
    assert found(world, ID[:12]) == ["Wanted", "Ref"]


def test_an_id_finds_nothing_that_the_filters_leave_out(world):
    world.write("workspaces/other/MEMORY.md", f"<!-- memory:{ID} -->\n## Theirs\n")
    assert found(world, ID) == []
    assert found(world, ID, allProjects=True) == ["Theirs"]


@pytest.mark.parametrize("prefix", [False, True])
@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Do not mock the database\n\nUse a real one.", "do not"),
        ("Testing\n\nDo not mock the database.", "do not"),
        ("Testing\n\nPlease do\n**not** mock it.", "Do NOT "),
        ("Testing\n\nDon’t mock the database.", "don't "),
        ("Testing\n\nRun it before you push.", "before you"),
    ],
)
def test_a_query_of_stop_words_finds_them_as_a_phrase(world, text, query, prefix):
    fill(world, text, "Other\n\nIt is not what we do, you said before. Redo nothing.")
    hits = world.op("search", query=query, prefix=prefix)["hits"]
    assert hits[0]["title"] == text.partition("\n")[0]
    assert hits[0]["ranges"] or hits[0]["titleRanges"]
    assert prefix or len(hits) == 1


@pytest.mark.parametrize("others", [0, 80, 136, 1000])
def test_a_sentence_finds_its_memory_however_many_others_share_a_word_with_it(world, others):
    crowd = (f"Note{n}\n\nThe {'webhook' if n % 2 else 'ledger'} of team{n}" for n in range(others))
    fill(world, "Retries\n\nEach webhook is checked against the ledger.", *crowd)
    query = "why does a customer's webhook land twice in our nightly ledger export report"
    assert found(world, query)[0] == "Retries"
