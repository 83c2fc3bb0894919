"""Where PyStemmer has no wheel, Snowball's pure Python gives the same terms."""

import runpy
import sys

from memark.text.language import tokens

WORDS = ["migrations", "generously", "user's", "ran", "λέξεις", "ошибками", "الكتب", "किताबें"]


def test_words_have_the_same_terms_without_pystemmer(monkeypatch):
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    monkeypatch.delitem(sys.modules, "snowballstemmer", raising=False)
    pure = runpy.run_path(tokens.__file__)["stem"]
    assert list(map(pure, WORDS)) == list(map(tokens.stem, WORDS))
    assert pure("migrations") == "migrat"
