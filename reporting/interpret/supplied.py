"""What a refit says of a supplied model."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.checks.refit import Refit, Retested
from reporting.interpret import formats
from reporting.interpret.effects import subject
from reporting.interpret.vocabulary import Vocabulary


def refit_sentences(refit: Refit, analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    standings = [one.standing for one in refit.effects]
    ratios = formats.counted(len(standings), "supplied odds ratios")
    yield (
        f"The same terms were fitted to these data. Of the {ratios}, the data bear out {standings.count('holds')}, "
        f"contradict {standings.count('differs')} and cannot tell for {standings.count('cannot_tell')}."
    )
    supplied = analysis.performance[analysis.headline].gini
    where = (
        "on the rows that it was fitted to"
        if refit.sample == "development"
        else f"in {formats.sample_phrase(refit.sample)}"
    )
    yield (
        f"The refit has a Gini of {formats.gini_of(refit.auc.estimate)} {where}, against "
        f"{formats.gini(supplied)} as supplied."
    )


def contradiction(one: Retested, words: Vocabulary) -> str:
    assert one.refitted
    effect = one.effect
    supplied, refitted = formats.ratio_pair(effect.stated_ratio.estimate, effect.in_stated_steps(one.refitted).estimate)
    return f"{subject(effect.comparison, effect.step, words)} it is {supplied} as supplied, and {refitted} refitted"


def supplied_methods(analysis: Analysis) -> Iterator[str]:
    yield "The coefficients were supplied, not fitted, so they have no intervals or tests."
    yield "Performance is measured with them as they are. It flatters the model if it was built on these same rows."
    if analysis.refit:
        yield (
            "The refit has the same terms. A supplied odds ratio no longer holds where the refit's differs by a tenth,"
        )
        yield "for a level or a standard deviation, and beyond chance after Bonferroni's adjustment. It holds where the"
        yield "refit's interval includes it and excludes 1, or lies close around it."
    else:
        yield "These data could not fit the same terms, so there is no refit."
