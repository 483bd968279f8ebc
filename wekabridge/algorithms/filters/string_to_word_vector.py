"""StringToWordVector, which turns texts into counts of words."""

from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import Filter, NotModelled
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject, pairs_of
from wekabridge.models.transform import Transform
from wekabridge.models.word_counts import WordCounts

_NORMALISING = (1, 2)
"""The settings of -N under which rows to predict are scaled."""
_JAVAS_SPACES = "".join(map(chr, range(33)))
"""What Java's `trim` removes."""


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    builder = saved.get("m_dictionaryBuilder") or saved
    # Since 3.8 a DictionaryBuilder holds these fields, under names that differ in their letter case.
    fields = {name.lower().removeprefix("m_"): value for name, value in builder.fields.items()}
    if fields["stemmer"] is not None and fields["stemmer"].short_name != "NullStemmer":
        raise NotModelled(f"StringToWordVector with {fields['stemmer'].short_name} runs only in Java.")
    words, documents, total = _dictionary(fields)
    kept_names = {attribute.name for attribute in after.attributes[: len(after.attributes) - len(words)]}
    kept = tuple(at for at, attribute in enumerate(before.attributes) if attribute.name in kept_names)
    is_scaled = saved.m_filterType in _NORMALISING
    return [
        WordCounts(
            after,
            tuple(at for at, a in enumerate(before.attributes) if at not in kept and a.kind == "string"),
            kept,
            words,
            *_tokens(fields["tokenizer"]),
            is_lower_case=fields["lowercasetokens"],
            is_counting=fields["outputcounts"],
            is_logarithmic=fields["tftransform"],
            factors=np.log(total / documents) if fields["idftransform"] else np.ones(len(words)),
            length=fields["avgdoclength"] if is_scaled else 0.0,
            trimmed=_JAVAS_SPACES if fields["tokenizer"].short_name == "NGramTokenizer" else "",
        )
    ]


def _dictionary(fields: dict[str, Any]) -> tuple[tuple[str, ...], np.ndarray, int]:
    """Return the words in their order, in how many documents each occurs, and the number of documents."""
    if "consolidateddict" in fields:
        entries = sorted((int(facts[0]), word, int(facts[1])) for word, facts in pairs_of(fields["consolidateddict"]))
        total = fields["count"]
    else:
        entries = sorted((at, word, int(fields["docscounts"][at])) for word, at in pairs_of(fields["dictionary"]))
        total = fields["numinstances"]
    return tuple(word for _, word, _ in entries), np.array([count for *_, count in entries], float), total


def _tokens(tokenizer: JavaObject) -> tuple[str | None, tuple[int, ...]]:
    if tokenizer.short_name == "AlphabeticTokenizer":
        return None, (1,)
    if tokenizer.short_name == "WordTokenizer":
        return tokenizer.m_Delimiters, (1,)
    # This one puts its delimiters into a regular expression, where these characters would mean more.
    if tokenizer.short_name == "NGramTokenizer" and not set(tokenizer.m_Delimiters) & set("\\[]^-&"):
        return tokenizer.m_Delimiters, tuple(range(tokenizer.m_NMin, min(tokenizer.m_NMax, 100) + 1))
    raise NotModelled(f"StringToWordVector with this {tokenizer.short_name} runs only in Java.")


ALGORITHM = Filter("weka.filters.unsupervised.attribute.StringToWordVector", "Counts the words of texts", read=read)
