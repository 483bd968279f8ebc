"""LogitBoost: Friedman, Hastie and Tibshirani's additive logistic regression."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.boosted_lines import centring_matrix
from wekabridge.algorithms.registry import model_of
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.model import Model


def read(saved: JavaObject, header: Header) -> Model:
    if saved.m_NumGenerated == 0 and saved.m_ZeroR is not None:
        return model_of(saved.m_ZeroR, header)
    size, inner = saved.m_NumClasses, header_of(saved.m_NumericClassData)
    # WEKA 3.6 keeps the models class by class, and later releases round by round.
    stored = saved.m_Classifiers
    rounds = list(zip(*stored, strict=True) if isinstance(stored, list) else items_of(stored))[: saved.m_NumGenerated]
    spread = centring_matrix(size) * saved.m_Shrinkage
    members, weights = [], []
    for models in rounds:
        present = [model for model in models if model is not None]
        members += [model_of(model, inner) for model in present]
        # With two classes one model may serve both, with opposite signs.
        weights += list(spread) if len(present) == size else [spread[0] - spread[1]]
    start = saved.get("m_InitialFs")
    start = np.zeros(size) if start is None else start.astype(float)
    return Ensemble(header, tuple(members), "scores", np.array(weights), start)


ALGORITHM = Algorithm("weka.classifiers.meta.LogitBoost", "Additive logistic regression", read=read)
