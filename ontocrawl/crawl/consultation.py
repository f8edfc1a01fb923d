"""A crawl's dealings with the advisor. Whatever goes wrong with it, the crawl goes on."""

import asyncio
import logging
from collections.abc import Sequence

from ontocrawl.crawl.endpoint import AdvisorError
from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.status import Status
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.model import Schema
from ontocrawl.forms.questions import about_fields
from ontocrawl.graph.advisor.questions import BadReplyError, Questionnaire
from ontocrawl.mapping.advice import Advice
from ontocrawl.summary import Advised

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.1


class Consultation:
    def __init__(self, inputs: Inputs, status: Status) -> None:
        self._inputs, self._status, self._endpoint = inputs, status, inputs.advisor
        self.report = Advised(self._endpoint.model if self._endpoint else "")

    @property
    def is_open(self) -> bool:
        """Whether the advisor may be asked. After one failure it is not asked again."""
        return bool(self._endpoint and not (self.report.failure or self._status.interrupted))

    async def ask(self, questionnaire: Questionnaire, url: str) -> bool:
        """Ask, and store the reply as lessons about the site at `url`.

        Return whether there was one.
        """
        assert self._endpoint
        prompt, report = self._inputs.login.secrets.hide(questionnaire.prompt), self.report
        logger.info("Asking %s about %s of %s", report.model, questionnaire.about, url)
        report.requests, report.characters = report.requests + 1, report.characters + len(prompt)
        asking = asyncio.ensure_future(self._endpoint.ask(prompt))
        while not (asking.done() or self._status.interrupted):
            await asyncio.wait([asking], timeout=_POLL_SECONDS)
        if asking.cancel():
            return False
        try:
            lessons = questionnaire.lessons_from(asking.result(), report.model)
        except (AdvisorError, BadReplyError) as error:
            report.failure = f"when asked about {questionnaire.about}, {error}"
            logger.warning("Going on without the advisor: %s", report.failure)
            return False
        self._inputs.learn(url, f"Advice from {report.model} about {questionnaire.about}", lessons)
        report.answers += len(lessons)
        return True

    async def settle_fields(
        self, forms: Sequence[Schema], url: str, matcher: ConceptMatcher
    ) -> None:
        """Give the matcher all the advice on a site's search forms, asking about what is new."""

        def advice() -> Advice:
            return Advice(self._inputs.lessons_about(url), self._inputs.vocabulary)

        if self.is_open and (asked := about_fields(forms, advice(), self._inputs.crop)):
            await self.ask(asked, url)
        matcher.advice = advice().about("", "field")
