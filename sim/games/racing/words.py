"""What the racing games share in putting options into words: cards, places and the questions of house rules."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from sim.common.errors import quoted, suggest
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, RulesProblem
from sim.engine.words import Data, Words, plain_words
from sim.house_rules.hooks.state import QUESTION, HookedState
from sim.house_rules.wording import Answer, RuleWords

Option = TypeVar("Option")


class RaceWords(Words[Option | Answer], Generic[Option]):
    """A game gives the `own_` methods, for the options that are no answer to a house rule."""

    car_word: ClassVar[str]
    state: HookedState

    @cached_property
    def cards(self) -> list[str]:
        return list(self.rules.cards)

    @cached_property
    def of_rules(self) -> RuleWords:
        return RuleWords(self.rules, self.state, self.car_word, self.space_in_words)

    @property
    def is_rule_acting(self) -> bool:
        return self.state.hooks.status.depth > 0

    @property
    def decision(self) -> str:
        return self.of_rules.rule if self.view.decision == QUESTION or self.is_rule_acting else super().decision

    def options(self) -> list[Option | Answer]:
        if self.view.decision == QUESTION:
            return [Answer(number) for number in self.view.options[: self.view.option_count]]
        return super().options()

    def deed(self, option: Option | Answer) -> str:
        return self.of_rules.answer(option.number) if isinstance(option, Answer) else self.own_deed(option)

    def label(self, option: Option | Answer) -> tuple[str, int | None]:
        if isinstance(option, Answer):
            return self.deed(option), self.of_rules.space_of(option.number, self.spaces())
        return self.own_label(option)

    def data(self, option: Option | Answer) -> Data:
        if isinstance(option, Answer):
            worth = self.state.hooks.worths[self.options().index(option)]
            return {"answer": None if option.number == NOBODY else option.number, "worth": worth}
        return self.own_data(option)

    def is_idle(self, option: Option | Answer) -> bool:
        return option.number == NOBODY if isinstance(option, Answer) else self.own_is_idle(option)

    def kind_of(self, name: str, key: Key) -> int:
        for kind, known in enumerate(self.cards):
            if plain_words(known) == plain_words(name):
                return kind
        raise RulesProblem(key, f"names {quoted(name)}, which is no card of this deck. {suggest(name, self.cards)}")

    def spaces(self) -> Mapping[int, str]:
        raise NotImplementedError

    def space_in_words(self, space: int) -> str:
        raise NotImplementedError

    def own_deed(self, option: Option) -> str:
        raise NotImplementedError

    def own_label(self, option: Option) -> tuple[str, int | None]:
        raise NotImplementedError

    def own_data(self, option: Option) -> Data:
        raise NotImplementedError

    def own_is_idle(self, option: Option) -> bool:
        raise NotImplementedError
