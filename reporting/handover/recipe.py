"""A stored model as the steps that give what `score` gives."""

import numpy as np
from sqlglot import exp

from reporting.core.version import VERSION
from reporting.encode.encoding import Term
from reporting.handover import formula as f
from reporting.handover.columns import Columns
from reporting.handover.formula import Formula, Operand
from reporting.handover.predictors import Preparation, prepared
from reporting.handover.steps import Candidate, Definition, Recipe, Step, working_name
from reporting.interpret.reasons import DECISIONS
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.points import DECIMALS, PointsScale
from reporting.model.policy import grade_edges
from reporting.model.reasons import AT_THE_AVERAGE
from reporting.model.stored import StoredModel

_LARGEST_LOG_ODDS = 700  # Past this, EXP overflows.


def recipe_of(model: StoredModel, sha256: str, *, declares_types: bool) -> Recipe:
    """A target that `declares_types` refuses a word where a number should be, so the recipe need not look for one."""
    return _Builder(model, declares_types).recipe(sha256)


class _Builder:
    """Many engines paste a step into each use of it. So no step that grows with the model has uses that grow too."""

    def __init__(self, model: StoredModel, declares_types: bool) -> None:
        self.model = model
        self.columns = Columns(model, declares_types)
        self.preparation = Preparation()
        self.predictors = {
            predictor.name: prepared(number, predictor, self.columns, self.preparation)
            for number, predictor in enumerate(model.encoding.predictors, 1)
        }
        self.effects = Step("What each term adds to the log-odds")
        self.terms = {term: self._defined(term) for term in model.encoding.terms[1:]}

    def recipe(self, sha256: str) -> Recipe:
        model = self.model
        wordings = Step("The reason that each predictor would give")
        candidates = [self._candidate(name, wordings) for name in self.predictors]
        summing = Step("The log-odds")
        log_odds = summing.define("w_log_odds", f.total([model.coefficients[0], *self.terms.values()]))
        closing = Step("The points, and whether the row is scored")
        points = closing.define("w_points", self._points(log_odds))
        scored = closing.define(
            "w_scored",
            f.case([(stop, 0) for stop in self._stops()], 1),
            "0 for a blank, a level or a code such as 9999 that development never saw",
        )
        steps = [*self.columns.steps, *vars(self.preparation).values(), self.effects, wordings, summing, closing]
        return Recipe(
            preamble=self._preamble(sha256),
            inputs=list(self.columns.inputs.values()),
            steps=[step for step in steps if step.definitions],
            outputs=self._scores(log_odds, points, f.equal(scored, 0)),
            candidates=candidates,
            intercept=model.coefficients[0],
            terms=[term.name for term in self.terms.values()],
            is_scored=f.equal(scored, 1),
        )

    def _preamble(self, sha256: str) -> list[str]:
        model = self.model
        scope = [f"The model was built for rows where {' and '.join(model.scope)}. Others are scored all the same."]
        return [
            f"{model.title}: the probability of {model.words.outcome}.",
            f"Written by oddsreport {VERSION} from the model.json whose SHA-256 is {sha256}.",
            "A row with a level, code or blank that development never saw gets no score.",
            *(scope if model.scope else []),
        ]

    def _coefficients(self, term: Term) -> np.ndarray:
        """For an interaction, a table with a row for each column of its first predictor."""
        own = np.array(self.model.coefficients[term.columns])
        return own.reshape(self.model.encoding[term.predictors[0]].width, -1) if len(term.predictors) == 2 else own

    def _defined(self, term: Term) -> Formula:
        first, *others = (self.predictors[name] for name in term.predictors)
        own = self._coefficients(term)
        if term.is_marker:
            return self.effects.define(first.named("gaps"), first.marker_effects(own.tolist()))
        if not others:
            return self.effects.define(first.named("term"), first.dot(own.tolist()))
        outer, inner, table = (first, others[0], own) if first.cost <= others[0].cost else (others[0], first, own.T)
        return self.effects.define(
            working_name(len(self.effects.definitions) + 1, term.name, "pair"),
            outer.dot([inner.dot(row) for row in table.tolist()]),
            " times ".join(term.predictors),
        )

    def _points(self, log_odds: Formula) -> Formula:
        scale = PointsScale(self.model.scorecard)
        if not self.model.scorecard.round:
            return f.plus(f.times(scale.factor, log_odds), float(scale.points(np.zeros(1))[0]))
        rounded = (f.rounded(f.times(scale.factor, term)) for term in self.terms.values())
        return f.total([scale.base(self.model), *rounded])

    def _stops(self) -> list[Formula]:
        model = self.model
        blanks = {name: f.is_blank(predictor.value) for name, predictor in self.predictors.items()}
        never_blank = [name for name in blanks if name in model.drops_blanks or not model.encoding[name].saw_blanks]
        stops = [blanks[name] for name in never_blank]
        if not never_blank and not model.saw_all_blank:
            stops.append(f.all_of(list(blanks.values())))
        return [*stops, *(predictor.is_new for predictor in self.predictors.values() if predictor.is_new)]

    def _scores(self, log_odds: Formula, points: Formula, is_unscored: Formula) -> list[Definition]:
        model = self.model
        cutoff = model.scorecard.cutoff
        unscored: list[tuple[Formula, Operand]] = [(is_unscored, None)]
        logistic = f.over(1, f.plus(1, f.call(exp.Exp, f.minus(0, log_odds))))
        extremes = [(f.below(log_odds, -_LARGEST_LOG_ODDS), 0), (f.above(log_odds, _LARGEST_LOG_ODDS), 1)]
        shown = points if model.scorecard.round else f.rounded(points, DECIMALS)
        just_declined = []
        if cutoff is not None and not model.scorecard.round:
            highest = PointsScale(model.scorecard).highest_declined
            just_declined = [(f.all_of([f.below(points, cutoff), f.above(points, highest)]), highest)]
        outputs = [
            Definition("probability", f.case([*unscored, *extremes], logistic), "number", ""),
            Definition("points", f.case([*unscored, *just_declined], shown), "number", ""),
        ]
        if model.grades:
            *grades, last = model.grades
            bounds = [
                (f.below(log_odds, edge), grade) for edge, grade in zip(grade_edges(model.grades), grades, strict=True)
            ]
            legend = "Probabilities below: " + ", ".join(f"{name} {bound:g}" for name, bound in model.grades.items())
            outputs.append(Definition("grade", f.case([*unscored, *bounds], last), "text", legend))
        if cutoff is not None:
            decline, accept, refer = DECISIONS
            decision = f.case([(is_unscored, refer), (f.below(points, cutoff), decline)], accept)
            outputs.append(Definition("decision", decision, "text", ""))
        return outputs

    def _candidate(self, name: str, wordings: Step) -> Candidate:
        model = self.model
        predictor = self.predictors[name]
        excess, slopes = self._beyond_average(name)
        means = model.recorded_means(name)
        is_alone = all(len(term.predictors) == 1 for term in model.encoding.terms_of(name))
        harmless = float(means @ self._coefficients(model.encoding.main_term(name))) if is_alone else -np.inf
        # Half, so that no rounding can rank a level whose wording was left out.
        reason = predictor.reason(
            Vocabulary(**dict(model.words)), slopes, float(means[0]), harmless + AT_THE_AVERAGE / 2
        )
        return Candidate(excess, wordings.define(predictor.named("reason"), reason, type="text"))

    def _beyond_average(self, name: str) -> tuple[Formula, list[Operand]]:
        """As `Model.contribution`. Also gives each of its columns' coefficients, with what its interactions add."""
        encoding = self.model.encoding
        average = self.model.recorded_means(name)
        main = self._coefficients(encoding.main_term(name))
        excess = f.minus(f.total(self.terms[term] for term in encoding.terms_of(name)), float(average @ main))
        slopes: list[list[Operand]] = [[value] for value in main.tolist()]
        for term in (term for term in encoding.terms_of(name) if len(term.predictors) == 2):
            is_first = term.predictors[0] == name
            table = self._coefficients(term) if is_first else self._coefficients(term).T
            partner = self.predictors[term.predictors[is_first]]
            excess = f.minus(excess, partner.dot((average @ table).tolist()))
            for parts, row in zip(slopes, table.tolist(), strict=True):
                parts.append(partner.dot(row))
        return excess, [f.total(parts) if len(parts) > 1 else parts[0] for parts in slopes]
