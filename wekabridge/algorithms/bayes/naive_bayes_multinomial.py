"""NaiveBayesMultinomial: naive Bayes for counts of words. In logarithms it is a linear model."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting
from wekabridge.algorithms.settings import Settings
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.linear import Linear


def read(saved: JavaObject, header: Header) -> Linear:
    logarithms = np.array(saved.m_probOfWordGivenClass, float).T
    logarithms[header.class_index] = 0
    priors = saved.m_probOfClass.astype(float)
    return Linear(header, logarithms, np.zeros(len(priors)), "softmax", score_if_missing=np.nan, priors=priors)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    laplace = Setting("alpha", 1.0, "each word's count starts at 1")
    learner = PipelineStep("learner", "sklearn.naive_bayes.MultinomialNB", "NaiveBayesMultinomial", (laplace,))
    return Equivalent((learner,), ("WEKA also starts each class's count at 1.",))


ALGORITHM = Algorithm(
    "weka.classifiers.bayes.NaiveBayesMultinomial",
    "Naive Bayes for counts of words",
    read=read,
    equivalent=equivalent,
)
