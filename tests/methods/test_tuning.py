import numpy as np

import workbench as wb
from workbench.methods.classifiers.matches import NearestMatch


def test_auto_tests_each_training_image_once_on_a_fit_without_it_or_its_mirror_image(
    small, monkeypatch
):
    folds, real = [], NearestMatch.scores

    def scores(model, probes):
        folds.append((model.gallery.rows.index, probes.index))
        return real(model, probes)

    monkeypatch.setattr(NearestMatch, "scores", scores)
    (split,) = wb.compare(small, "rlda:ridge=auto:1,mirror=true", 4, repeats=1).splits
    assert len(folds) == 5
    np.testing.assert_array_equal(np.sort(np.concatenate([held for _, held in folds])), split.train)
    for trained, held in folds:
        others = np.setdiff1d(split.train, held)
        np.testing.assert_array_equal(trained, np.r_[others, others + len(small)])
