"""With the real model. It is fetched once, into the checkout's .tools/ folder."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from memark.index.semantic import source
from memark.store import settings
from tests.support.editor import running_editor
from tests.support.questions import CHINESE, ENGLISH, UNRELATED
from tests.support.world import ROOT, record

CACHE = str(ROOT / ".tools" / "huggingface")


@pytest.fixture(scope="session")
def model():
    code = "from memark.index.semantic import source; print(source.fetch(source.DEFAULT_MODEL))"
    environment = {**os.environ, "HF_HOME": CACHE}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    if done.returncode:
        pytest.skip(f"the model cannot be fetched: {done.stderr[-300:]}")
    return done.stdout.strip()


@pytest.fixture(autouse=True)
def _empty_cache_and_no_network(world, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(world.home / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def fill(world, memories):
    world.write(
        "MEMORY.md",
        *(record(n, f"## {title}\n\n{body}") for n, (title, body, _) in enumerate(memories)),
    )


def found(world, query, **options):
    return [hit["title"] for hit in world.op("search", query=query, **options)["hits"]]


@pytest.mark.slow
def test_nothing_is_fetched_or_turned_on_without_a_yes(world):
    fill(world, ENGLISH)
    assert world.json("search", "pnpm")["hits"]
    plan = world.json("semantic", "on")
    assert plan == {
        "applied": False,
        "model": source.DEFAULT_MODEL,
        "download": True,
        "megabytes": 225,
    }
    assert not world.json("semantic", "status")["enabled"]
    assert not (world.home / "hub").exists()


@pytest.mark.slow
def test_a_failed_download_leaves_it_off(world):
    assert "could not be downloaded" in world.run("semantic", "on", "--yes", expect=1).stderr
    assert not world.library.settings().semantic


@pytest.mark.slow
def test_without_its_model_search_goes_by_words_and_says_so(world):
    fill(world, ENGLISH)
    world.run("config", "set", "semantic", "true")
    done = world.run("search", "pnpm", "--json")
    assert json.loads(done.stdout)["hits"]
    assert "memark semantic on" in done.stderr


@pytest.mark.slow
def test_without_the_extra_search_works_and_turning_it_on_names_the_extra(world, monkeypatch):
    fill(world, ENGLISH)
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert ".[semantic]" in world.refusal("semantic.enable", apply=True).message
    world.run("config", "set", "semantic", "true")
    assert found(world, "pnpm") == ["Install with pnpm"]


@pytest.mark.slow
@pytest.mark.parametrize("damaged", [None, "config.json", "tokenizer.json", "model.safetensors"])
def test_a_folder_that_holds_no_valid_model_is_refused(world, model, damaged):
    folder = world.home / "model"
    folder.mkdir()
    if damaged:
        for file in Path(model).iterdir():
            (folder / file.name).symlink_to(file)
        (folder / damaged).unlink()
        (folder / damaged).write_text("version https://git-lfs.github.com/spec/v1\n")
    assert world.refusal("semantic.enable", model=str(folder), apply=True).code == "bad-model"
    assert not world.library.settings().semantic


@pytest.mark.slow
def test_the_model_finds_other_words_and_languages_and_nothing_for_unrelated_questions(
    world, model
):
    fill(world, ENGLISH)
    questions = {
        "夜间的数据转储保存多长时间": "Backups",
        "exponential waiting between tries when charging a card": "Retry policy",
        "Wer hat Bereitschaft und wann wechselt der Dienstplan?": "On call",
    }
    assert found(world, "夜间的数据转储保存多长时间") == []
    world.op("semantic.enable", model=model, apply=True)
    assert {query: "".join(found(world, query, limit=1)) for query in questions} == questions
    fill(world, ENGLISH + CHINESE)
    assert {query: found(world, query) for query in UNRELATED if found(world, query)} == {}
    assert [
        query for title, _, query in ENGLISH + CHINESE if title not in found(world, query, limit=3)
    ] == []
    assert found(world, "nightly dumps", shelf="trash") == []
    world.op("semantic.disable")
    assert found(world, "Wer hat Bereitschaft?") == []


@pytest.mark.slow
def test_vectors_are_made_once_with_progress_and_outlive_the_index(world, model):
    fill(world, ENGLISH + CHINESE)
    world.op("semantic.enable", model=model, apply=True)
    assert world.op("semantic.status")["embedded"] == 0
    reports = []
    world.library.progress = lambda _task, done, total: reports.append((done, total))
    assert world.op("semantic.build")["embedded"] == 44
    assert reports == [(0, 44), (16, 44), (32, 44), (44, 44)]
    world.library.index.rebuild()
    world.op("semantic.build")
    assert len(reports) == 4


@pytest.mark.slow
def test_damaged_vectors_are_made_again(world, model):
    fill(world, ENGLISH[:3])
    world.op("semantic.enable", model=model, apply=True)
    world.op("semantic.build")
    [path] = (world.root / ".state").glob("vectors-*.db")
    shutil.copy(world.root / "MEMORY.md", path)
    index = world.library.index.path
    assert world.json("semantic", "build")["embedded"] == 3
    assert world.library.index.path == index


@pytest.mark.slow
def test_the_default_model_is_taken_from_the_cache(world, model, monkeypatch):
    monkeypatch.setenv("HF_HOME", CACHE)
    fill(world, ENGLISH[:3])
    assert world.json("semantic", "on")["applied"]
    assert "3 of 3" in world.run("semantic", "status").stdout


@pytest.mark.slow
async def test_the_language_server_makes_vectors_in_the_background(world, model):
    fill(world, ENGLISH)
    settings.save(world.library.layout, {"semantic": True, "semanticModel": model})
    async with running_editor(world) as editor, asyncio.timeout(300):
        status = types.Command(title="", command="memark.semantic.status", arguments=[{}])
        while (await editor.execute(status))["embedded"] < len(ENGLISH):
            await asyncio.sleep(0.2)
