from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporting.config.schema import Predictor
from reporting.core.errors import InputError
from reporting.core.names import fold, suggestion
from reporting.core.notice import Notice
from reporting.encode.encoder import Encoder, Stepped
from reporting.encode.values import key_of
from reporting.load.sample import Sample
from reporting.load.study import Study


@dataclass(frozen=True, kw_only=True)
class Brief:
    """All that is known about one predictor before it is learned."""

    name: str
    options: Predictor
    sample: Sample
    code_labels: Mapping[str, str]  # A labelled column's levels may be named by their codes.
    stored_order: Sequence[str]
    named_elsewhere: Sequence[str]  # Its levels that the rest of the config names, as scenarios do.
    is_segment: bool  # A segment may lack levels that the config names.
    in_whole_book: Encoder | None  # A segment shares the whole book's reference, codes and bins.
    notices: list[Notice]

    @classmethod
    def of(
        cls, name: str, options: Predictor, study: Study, named: Sequence[str], in_whole_book: Encoder | None = None
    ) -> "Brief":
        return cls(
            name=name,
            options=options,
            sample=study.development,
            code_labels=study.dataset.code_labels.get(fold(name), {}),
            stored_order=study.dataset.level_orders.get(fold(name), ()),
            named_elsewhere=named,
            is_segment=study.dataset.is_segment,
            in_whole_book=in_whole_book,
            notices=[],
        )

    def labelled(self, levels: Sequence[str]) -> list[str]:
        return [self.code_labels.get(level, level) for level in levels]

    def error(self, message: str, *key: str) -> InputError:
        return InputError(f"'{self.name}' {message}", ("predictors", self.name, *key))

    def reference_among(self, levels: list[str], default: str) -> str:
        shared = self.in_whole_book
        (asked,) = self.labelled(
            [key_of(shared.base) if isinstance(shared, Stepped) else self.options.reference or default]
        )
        spelled = next((level for level in levels if fold(level) == fold(asked)), None)
        if spelled is None and not self.is_segment:
            advice = suggestion(asked, levels, listed=True)
            raise self.error(f"has no level '{asked}' to be the reference. {advice}", "reference")
        return spelled or default
