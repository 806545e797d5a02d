"""A stored model as the steps that give what `score` gives."""

import numpy as np
from sqlglot import exp

from reporting.core.version import VERSION
from reporting.encode.encoding import Term
from reporting.handover import formula as f
from reporting.handover.columns import Columns
from reporting.handover.formula import Formula, Operand
from reporting.handover.predictors import Preparation, prepared
from reporting.handover.steps import Definition, Recipe, Step, working_name
from reporting.interpret.reasons import DECISIONS
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.points import DECIMALS, PointsScale
from reporting.model.policy import grade_edges
from reporting.model.reasons import AT_THE_AVERAGE, REASONS
from reporting.model.stored import StoredModel

_LARGEST_LOG_ODDS = 700  # Past this, EXP overflows.


def recipe_of(model: StoredModel, sha256: str) -> Recipe:
    return _Builder(model).recipe(sha256)


class _Builder:
    def __init__(self, model: StoredModel) -> None:
        self.model = model
        self.columns = Columns(model)
        self.preparation = Preparation()
        self.predictors = {
            one.name: prepared(number, one, self.columns.value(one.name), self.preparation)
            for number, one in enumerate(model.encoding.predictors, 1)
        }
        self.effects = Step("What each term adds to the log-odds")
        self.totals = Step("The log-odds, the points, and what each predictor adds beyond its average")
        self.terms = {
            term: self.effects.define(
                working_name(number, term.name, "term"),
                self._term(term),
                " times ".join(term.predictors) + ", blanks and codes" * term.is_marker,
            )
            for number, term in enumerate(model.encoding.terms[1:], 1)
        }

    def recipe(self, sha256: str) -> Recipe:
        model = self.model
        scale = PointsScale(model.scorecard)
        is_scored = f.equal(
            self.effects.define(
                "w_scored",
                f.case([(one, 0) for one in self._stops()], 1),
                "0 where the row holds something that development never saw",
            ),
            1,
        )
        added = f.total([model.coefficients[0], *self.terms.values()])
        points = f.plus(f.times(scale.factor, added), float(scale.points(np.zeros(1))[0]))
        if model.scorecard.round:
            points = f.total(
                [scale.base(model), *(f.rounded(f.times(scale.factor, term)) for term in self.terms.values())]
            )
        log_odds = self.totals.define("w_log_odds", f.case([(is_scored, added)]))
        points = self.totals.define("w_points", f.case([(is_scored, points)]))
        reason_steps, reasons = self._reasons(is_scored)
        steps = [*self.columns.steps, *vars(self.preparation).values(), self.effects, self.totals, *reason_steps]
        return Recipe(
            preamble=self._preamble(sha256),
            inputs=self.columns.inputs,
            respellings=self.columns.respellings(),
            steps=[step for step in steps if step.definitions],
            outputs=[*self._scores(log_odds, points), *reasons],
            intercept=model.coefficients[0],
            terms=[term.name for term in self.terms.values()],
            is_scored=is_scored,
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

    def _term(self, term: Term) -> Formula:
        first, *others = (self.predictors[name] for name in term.predictors)
        own = self._coefficients(term).tolist()
        if term.is_marker:
            return first.marker_effects(own)
        return first.dot([others[0].dot(row) for row in own] if others else own)

    def _stops(self) -> list[Formula]:
        model = self.model
        blanks = {name: f.is_blank(self.columns.value(name).formula) for name in self.predictors}
        never_blank = [name for name in blanks if name in model.drops_blanks or not model.encoding[name].saw_blanks]
        stops = [
            *(blanks[name] for name in never_blank),
            *(one.is_new for one in self.predictors.values() if one.is_new),
        ]
        return stops if never_blank or model.saw_all_blank else [*stops, f.all_of(list(blanks.values()))]

    def _scores(self, log_odds: Formula, points: Formula) -> list[Definition]:
        model = self.model
        cutoff = model.scorecard.cutoff
        logistic = f.over(1, f.plus(1, f.call(exp.Exp, f.minus(0, log_odds))))
        probability = f.case(
            [(f.below(log_odds, -_LARGEST_LOG_ODDS), 0), (f.above(log_odds, _LARGEST_LOG_ODDS), 1)], logistic
        )
        shown = points if model.scorecard.round else f.rounded(points, DECIMALS)
        if cutoff is not None and not model.scorecard.round:
            highest = PointsScale(model.scorecard).highest_declined
            shown = f.case([(f.all_of([f.below(points, cutoff), f.above(points, highest)]), highest)], shown)
        outputs = [Definition("probability", probability, "number", ""), Definition("points", shown, "number", "")]
        if model.grades:
            *grades, last = model.grades
            bounds = [
                (f.below(log_odds, edge), grade) for edge, grade in zip(grade_edges(model.grades), grades, strict=True)
            ]
            legend = "Probabilities below: " + ", ".join(f"{name} {bound:g}" for name, bound in model.grades.items())
            outputs.append(Definition("grade", f.case([(f.is_blank(log_odds), None), *bounds], last), "text", legend))
        if cutoff is not None:
            decline, accept, refer = DECISIONS
            outputs.append(
                Definition(
                    "decision",
                    f.case([(f.is_blank(points), refer), (f.below(points, cutoff), decline)], accept),
                    "text",
                    "",
                )
            )
        return outputs

    def _reasons(self, is_scored: Formula) -> tuple[list[Step], list[Definition]]:
        """Each reason is the predictor that adds most among those not yet given."""
        words = Vocabulary(**dict(self.model.words))
        added = []
        texts = []
        for name, one in self.predictors.items():
            excess, slopes = self._beyond_average(name)
            added.append(self.totals.define(one.named("adds"), f.case([(is_scored, excess)], 0)))
            text = one.reason(words, slopes, float(self.model.recorded_means(name)[0]))
            texts.append(self.totals.define(one.named("reason"), text, type="text"))
        steps = []
        given: list[Formula] = []
        outputs = []
        for rank in range(1, REASONS + 1):
            if rank > len(added):
                outputs.append(Definition(f"reason_{rank}", exp.cast(exp.Null(), "varchar(1)"), "text", ""))
                continue
            left = [
                f.case([(f.among(f.formula(number), given), 0)], own) if given else own
                for number, own in enumerate(added, 1)
            ]
            steps += [Step(f"The most that a predictor adds, for reason {rank}"), Step("Which predictor that is")]
            most = steps[-2].define(
                f"w_most_{rank}",
                exp.Greatest(this=f.formula(0), expressions=[one.copy() for one in left], ignore_nulls=False),
            )
            is_it = [(f.equal(own, most), number) for number, own in enumerate(left, 1)]
            which = steps[-1].define(
                f"w_which_{rank}", f.case([(f.joined(exp.LTE, most, AT_THE_AVERAGE), 0), *is_it], 0)
            )
            given.append(which)
            outputs.append(
                Definition(
                    f"reason_{rank}",
                    f.case((f.equal(which, number), text) for number, text in enumerate(texts, 1)),
                    "text",
                    "",
                )
            )
        return steps, outputs

    def _beyond_average(self, name: str) -> tuple[Formula, list[Formula]]:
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
        return excess, list(map(f.total, slopes))
