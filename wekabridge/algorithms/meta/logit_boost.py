"""LogitBoost: Friedman, Hastie and Tibshirani's additive logistic regression."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, NotModelled
from wekabridge.algorithms.registry import model_of
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.model import Model
from wekabridge.models.rule_list import RuleList
from wekabridge.models.sums import softmax


def read(saved: JavaObject, header: Header) -> Model:
    if saved.m_NumGenerated == 0 and saved.m_ZeroR is not None:
        return model_of(saved.m_ZeroR, header)
    size, inner = saved.m_NumClasses, header_of(saved.m_NumericClassData)
    # WEKA 3.6 keeps the models class by class, and later releases round by round.
    stored = saved.m_Classifiers
    rounds = list(zip(*stored, strict=True) if isinstance(stored, list) else items_of(stored))[: saved.m_NumGenerated]
    start = np.zeros(size) if saved.get("m_InitialFs") is None else saved.m_InitialFs.astype(float)
    if not rounds:
        return RuleList(header, "LogitBoost", (), np.zeros((0, size)), softmax(start[None])[0])
    if any(attribute.kind == "string" for attribute in inner.attributes):
        raise NotModelled("LogitBoost around a learner that takes text runs only in Java.")
    members = tuple(model_of(model, inner) for models in rounds for model in models if model is not None)
    # With two classes one model may serve both, with opposite signs. Once centred, that is twice its number beside 0.
    round_size = len(members) // len(rounds)
    weights = np.full(len(members), saved.m_Shrinkage * (size // round_size))
    return Ensemble(header, members, "scores", weights, start, round_size=round_size)


ALGORITHM = Algorithm("weka.classifiers.meta.LogitBoost", "Additive logistic regression", read=read, slowness=2)
