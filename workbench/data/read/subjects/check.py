"""The check behind every guess at the subjects: the faces bear it out, or the user is asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.naming import grouping
from workbench.data.problems import AmbiguousError, Rival
from workbench.data.read.evidence import Likeness, are_framed_faces, likeness
from workbench.data.read.subjects.labels import Labelling, Trust, in_runs, one_spelling
from workbench.data.recipe import Source
from workbench.support.arrays import Array, Indices
from workbench.support.wording import counted

_SHOWN_RIVALS, _SHOWN_SUBJECTS = 4, 3


@dataclass(frozen=True)
class Witness:
    """A source's faces, which testify for or against a labelling."""

    source: Source
    names: Sequence[str]
    images: Array | Sequence[Array]
    thumbnails: Array

    def likeness(self, labelling: Labelling, apart: Labelling | None = None) -> Likeness:
        return likeness(self.thumbnails, self._ids(labelling), self._ids(apart) if apart else None)

    def checked(self, guess: Labelling, rivals: Sequence[Labelling] = ()) -> Labelling:
        """The guess, if it stands, with one name for a subject who is spelt in several ways."""
        if self.source.read_as:
            return guess
        own = self.likeness(guess)
        if close := [rival for rival in rivals if self._fits_as_well(rival, guess, own)]:
            raise self.question("can be read in several ways", [guess, *close])
        unlike = own.absent and are_framed_faces(self.thumbnails)
        if guess.trust is Trust.NONE or (guess.trust is Trust.WEAK and not own.clear):
            raise self.question("does not make plain who the subjects are", [guess, *rivals])
        doubt = "a subject's faces resemble each other no more than strangers' do"
        if unlike and guess.trust is Trust.FIRM:
            raise self.question(f"may be misread: {doubt}", [guess, *rivals])
        guess = guess.with_words(f"Check that: {doubt}.") if unlike else guess
        joined = None if self.source.spellings == "apart" else one_spelling(guess)
        if joined and not self.source.spellings:
            apart = Labelling(guess.subjects, "Each spelling is a subject.", {"spellings": "apart"})
            if self._fits_as_well(apart, joined, self.likeness(joined)):
                raise self.question("has names that differ only in spelling", [joined, apart])
        return joined or guess

    def _fits_as_well(self, rival: Labelling, guess: Labelling, own: Likeness) -> bool:
        ours, theirs = self._ids(guess), self._ids(rival)
        both = len(np.unique(ours * (theirs.max() + 2) + theirs))
        divides, joins = (both == len(np.unique(ids)) for ids in (theirs, ours))
        if rival.trust is Trust.NONE or (divides and joins):
            return False
        if divides or joins:
            return self._nested_fits(rival, guess, rival_is_finer=divides)
        other = self.likeness(rival, apart=guess)
        if not other.clear:
            return not own.clear and rival.trust >= guess.trust
        # Light or pose may group images as closely as subjects do, so firm names keep their say.
        margin = {Trust.STATED: 2.0, Trust.FIRM: 1.0}.get(guess.trust, 0.5)
        numbers = all(map(str.isdigit, guess.subjects.values()))
        return other.value > own.value * (min(margin, 1) if numbers else margin)

    def _nested_fits(self, rival: Labelling, guess: Labelling, rival_is_finer: bool) -> bool:
        """The larger groups are people if their parts resemble each other, as sessions do."""
        small, large = (rival, guess) if rival_is_finer else (guess, rival)
        within, across = self.likeness(small), self.likeness(large, apart=small)
        surely = across.clear and across.value > min(0.65 * within.value, 2)
        perhaps = across.clear and across.value > min(0.4 * within.value, 1)
        if guess.trust is Trust.STATED and rival.trust is not Trust.STATED:
            many = len(set(large.subjects.values())) > 3  # Two sexes tell little about strangers.
            return surely and within.clear and many and not rival_is_finer
        return not within.clear or (not surely if rival_is_finer else perhaps)

    def runs(self, names: Sequence[str], cause: str = "") -> Labelling:
        """Subjects by the order of `names`. Asks for the images per subject if they do not fit."""
        count, size = len(names), self.source.per_subject
        if size and count % size == 0:
            return in_runs(names, size)
        if size:
            cause = f"has {count:,} images, which do not divide into groups of {size}"
        sizes = [size for size in range(2, min(count // 2, 1000) + 1) if count % size == 0]

        def support(runs: Labelling) -> float:
            """Parts of a subject's run are alike too, so the longest run that is alike wins."""
            return self.likeness(runs).value * (runs.answer["per_subject"] - 1) ** 0.5

        likely = sorted((in_runs(names, size) for size in sizes[:24]), key=support, reverse=True)
        raise AmbiguousError(
            f"{self.source.path} {cause}. If they are in order, subject by subject, give the "
            "images per subject",
            "per_subject",
            sizes,
            map(self._shown, likely[: _SHOWN_RIVALS - 1]),
        )

    def question(self, cause: str, labellings: Sequence[Labelling]) -> AmbiguousError:
        """The question that offers these labellings, with the likeliest first."""
        offered = sorted(labellings, key=lambda each: -self.likeness(each).value)[:_SHOWN_RIVALS]
        rivals = list(map(self._shown, offered))
        question = AmbiguousError.between(f"{self.source.path} {cause}", rivals)
        question.columns = labellings[0].columns
        return question

    def _ids(self, labelling: Labelling) -> Indices:
        return np.array(grouping([None, *map(labelling.subjects.get, self.names)])[1:]) - 1

    def _shown(self, labelling: Labelling) -> Rival:
        faces = defaultdict(list)
        for name, image in zip(self.names, self.images, strict=True):
            if name in labelling.subjects:
                faces[labelling.subjects[name]].append(image)
        rows = {
            subject: Rival.few(images) for subject, images in list(faces.items())[:_SHOWN_SUBJECTS]
        }
        words = f"{counted(len(faces), 'subject')}. {labelling.how}"
        return Rival(labelling.answer, words, rows)
