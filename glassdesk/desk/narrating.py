"""Having a decision told: by the built-in writer, or by a language model whose text is checked first."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TypeVar

from glassdesk.desk.briefing import Briefer
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.narrate.claims import as_sentences
from glassdesk.narrate.models import checker, prompts
from glassdesk.narrate.models.providers import DEFAULT_MODELS, Model, Reply
from glassdesk.records.explanation import BUILT_IN, Sentence
from glassdesk.records.progress import Progress, Report
from glassdesk.records.telling import FAILED, PASSED, REPAIRED, Request, Telling
from glassdesk.store import sessions, tellings

Result = TypeVar("Result")
DECLINED = (
    Sentence(
        "The record cannot answer that. It covers what the agent saw, wanted and did with this session's tickers on "
        "this day, and holds no forecast or advice."
    ),
)


class Narrator:
    """Any thread may call it."""

    def __init__(self, workspace: Workspace, explainer: Explainer) -> None:
        self._workspace, self._explainer, self.briefer = workspace, explainer, Briefer(explainer)
        self._settings = settings = workspace.settings.narrator
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self.model = None
        if settings.provider != BUILT_IN:
            name = settings.model or DEFAULT_MODELS[settings.provider]
            self.model = Model(settings.provider, name, settings.url, settings.timeout_seconds)

    def built_in(self, request: Request) -> Telling:
        return Telling(as_sentences(self.briefer.own_claims(request)) or DECLINED)

    def stored(self, request: Request) -> Telling | None:
        """This model's, if it has been asked before. It never sends anything."""
        return self._stored.get(request) if self.model else None

    def tell(self, request: Request) -> Telling:
        """A failure to reach the model is raised, and nothing is stored, so that a later call can try again."""
        if self.model is None or (request.asked and not self.briefer.own_claims(request)):
            return self.built_in(request)
        if request not in self._stored:
            telling = replace(self._checked(request), writer=self.model.provider, model=self.model.name)
            self._stored[request] = telling = replace(telling, prompt_version=prompts.VERSION)
            with self._workspace.database.writing() as connection:
                sessions.current_card(connection, self._explainer.session.card)
                tellings.save_telling(connection, self._explainer.session, request, telling)
        return self._stored[request]

    def first_draft(self, request: Request) -> str:
        """The model's text before any check. It is for measuring the check, and is never shown as an explanation."""
        brief = self.briefer.brief(request)
        sentences = checker.render(brief, self._reply(prompts.opening(brief, request)).text)
        return " ".join(sentence.text for sentence in sentences)

    def outgoing(self, request: Request) -> str:
        """Exactly the messages that a model would get."""
        messages = prompts.opening(self.briefer.brief(request), request)
        return "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages)

    def requests_needed(self, requests: Sequence[Request], report: Report) -> int:
        """Not counting repairs. Decisions whose facts read alike once anonymised share a request."""
        digests = set()
        for done, request in enumerate(requests if self.model else ()):
            report(Progress("Gathering facts", done, len(requests)))
            if request not in self._stored:
                digests.add(self._digest(prompts.opening(self.briefer.brief(request), request)))
        self._explainer.save()
        with self._workspace.database.reading() as connection:
            return sum(tellings.load_reply(connection, digest) is None for digest in digests)

    def for_each(self, requests: Sequence[Request], work: Callable[[Request], Result], report: Report) -> list[Result]:
        """A few at a time. The first failure stops the rest, and what was done stays stored."""
        results, stopped = [], threading.Event()

        def unless_stopped(request: Request) -> Result:
            if stopped.is_set():
                raise TryLaterError("Stopped.")
            try:
                return work(request)
            except BaseException:
                stopped.set()
                raise

        with ThreadPoolExecutor(self._settings.concurrency if self.model else 1) as pool:
            try:
                for result in pool.map(unless_stopped, requests):
                    results.append(result)
                    report(Progress("Narrating", len(results), len(requests)))
            finally:
                stopped.set()
        self._explainer.save()
        return results

    @cached_property
    def _stored(self) -> dict[Request, Telling]:
        ours = self.model and (self.model.provider, self.model.name, prompts.VERSION)
        with self._workspace.database.reading() as connection:
            found = tellings.load_tellings(connection, self._explainer.session)
        return {request: each for request, each in found if (each.writer, each.model, each.prompt_version) == ours}

    def _checked(self, request: Request) -> Telling:
        brief = self.briefer.brief(request)
        messages = prompts.opening(brief, request)
        for check in (PASSED, REPAIRED):
            reply = self._reply(messages)
            if reply.trouble:
                return replace(self.built_in(request), check=FAILED, remark=f"The model {reply.trouble}.")
            if request.asked and reply.text.strip(" .\n").upper() == prompts.DECLINE:
                return Telling(DECLINED, check=check)
            if not (fault := checker.find_fault(brief, reply.text)):
                return Telling(checker.render(brief, reply.text), check=check)
            messages = prompts.repair(messages, reply.text, fault)
        # The remark is shown, so the model's own word stays out of it.
        return replace(
            self.built_in(request), check=FAILED, remark=f"The model's text {checker.unquoted(fault or '')}."
        )

    def _digest(self, messages: Sequence[prompts.Message]) -> str:
        assert self.model
        server = "" if self.model.is_paid else self.model.url
        return hashlib.sha256(json.dumps([self.model.provider, self.model.name, server, messages]).encode()).hexdigest()

    def _reply(self, messages: Sequence[prompts.Message]) -> Reply:
        assert self.model
        database, digest = self._workspace.database, self._digest(messages)
        with self._turns[digest]:
            with database.reading() as connection:
                if known := tellings.load_reply(connection, digest):
                    return Reply(*known)
            self.model.check()
            if self.model.is_paid:
                self._count_request()
            reply = self.model.complete(messages)
            with database.writing() as connection:
                tellings.save_reply(connection, digest, reply.text, reply.trouble)
            return reply

    def _count_request(self) -> None:
        """Before it is sent, and in one transaction, so that neither a crash nor a second process can pass the cap."""
        cap = self._settings.daily_requests
        with self._workspace.database.writing() as connection:
            if tellings.requests_on(connection, date.today()) >= cap:
                raise TryLaterError(f"Today's cap of {cap} paid requests is reached (narrator.daily_requests).")
            tellings.count_request(connection, date.today(), self._settings.provider)


def with_fallback(narrator: Narrator, request: Request) -> Telling:
    """Whatever goes wrong with the model becomes a remark beside the built-in text."""
    own = narrator.built_in(request)  # First, so that a request that nobody could answer is an error.
    try:
        return narrator.tell(request)
    except GlassdeskError as error:
        return replace(own, remark=str(error))
