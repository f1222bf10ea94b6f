"""Varies the examples afresh for each pass, in ways that leave their labels true."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from agent.local.labels import NUMBER_WORDS, STATUSES
from agent.requests import Intent, Slot
from agent.training.corpus import UNLABELLED, Corpus, MarkedRequest, Piece, Reply, Text
from agent.training.questions import PHRASINGS
from checkins.extraction.words import any_of, plain
from checkins.scripts.model import WEEKDAYS, QuestionType

_PEOPLE = (Slot.PERSON, Slot.TO, Slot.STANDBY)
_NOT_A_NAME = any_of(r"i|me|my|mine|myself|im|ill|we|us|our|every\w+|all|team|family|he|she|her|him|his|they|them")
_WEEKDAY = re.compile("|".join(WEEKDAYS), re.IGNORECASE)
_NEXT_DOOR = re.compile("yesterday|tomorrow|after|before", re.IGNORECASE)
# "No, pain in my hip" needs its comma.
_PUNCTUATION = re.compile(r"(?:(?<![Nn]o)[,.]|[!?;]|[,.](?= I\b|$))+(?= |$)")
_JOINS = (
    *[". ", " "] * 4,
    ", ",
    " and ",
    ", and ",
    " but ",
    ". also ",
    " also ",
    ". oh and ",
    " & ",
    ". btw ",
    " plus ",
)
_GREETINGS = ("hi ", "hey ", "hey, ", "ok ", "ok so ", "morning! ", "hello, ", "oh ", "sorry, ", "btw ", "also ")
_SIGN_OFFS = (" thanks", " thx", ", thank you", " pls", " x", " 🙏", "!", ".", " ty")
_HESITATIONS = ("oh ", "well, ", "um ", "uh, ", "oh, well, ", "hmm, ", "ah ", "let me see, ")
_ENDEARMENTS = (" dear", ", love", ", honey", ", thank you", " you know")
# Words that tie a reply to one question. A reply made of others answers any yes/no question alike.
_TOPIC_FREE = re.compile(
    r"(?:(?:yes|yeah|yep|yup|no|nope|nah|not|i|im|did|didnt|have|havent|do|dont|oh|well|sure|of|course|indeed|really"
    r"|certainly|absolutely|definitely|afraid|so|maybe|perhaps|know|remember|cant|think|thats|that|is|it|right|correct"
    r"|true|false|say|would|id|sir|maam|dear|idea|at|all|a|be|could|affirmative|negative|wrong|the|answer)(?: |$))+"
)


class Augmenter:
    def __init__(self, corpus: Corpus, random: Random) -> None:
        self._corpus, self._random = corpus, random
        self._spans: dict[tuple[str, str], list[str]] = defaultdict(list)
        for text in corpus.texts:
            for request in text.requests:
                for piece in request.pieces:
                    if kind := _kind(text, request, piece):
                        self._spans[kind].append(piece.words)
        singles = [text for text in corpus.texts if len(text.requests) == 1]
        self._requests = [text for text in singles if text.requests[0].intent not in (Intent.OTHER, Intent.THANKS)]
        self._remarks = [text for text in singles if text.requests[0].intent is Intent.OTHER]
        self._small_talk = [text for text in self._remarks if not text.flags]
        wordy = [reply for reply in corpus.replies if len(reply.text.split()) > 4 and reply.question.id != "pain_where"]
        self._rambles = [reply for reply in wordy if not reply.flags and reply.answer not in STATUSES[1:]]
        self._wordy = wordy
        self._yes_no = [reply.question for reply in corpus.replies if reply.question.type is QuestionType.YES_NO]
        self._custom = [question for question in self._yes_no if question.id not in PHRASINGS]

    def texts(self) -> list[Text]:
        texts = [self._swap_spans(text) for text in self._corpus.texts]
        texts += [self._join_requests() for _ in range(len(self._corpus.texts) // 7)]
        texts += [self._add_aside() for _ in range(len(self._corpus.texts) // 14)]
        texts += [self._bury_in_small_talk() for _ in range(len(self._corpus.texts) // 40)]
        return [self._retype(text) for text in texts]

    def replies(self) -> list[Reply]:
        replies = list(self._corpus.replies)
        replies += [swapped for reply in replies if (swapped := self._swap_value(reply)) and self._chance(0.6)]
        replies += [self._ramble() for _ in range(len(replies) // 30)]
        return [self._retell(self._ask_differently(reply)) for reply in replies]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _swap_spans(self, text: Text) -> Text:
        def swapped(request: MarkedRequest, piece: Piece) -> Piece:
            kind = _kind(text, request, piece)
            return Piece(self._random.choice(self._spans[kind]), piece.slot) if kind and self._chance(0.4) else piece

        requests = (
            replace(each, pieces=tuple(swapped(each, piece) for piece in each.pieces)) for each in text.requests
        )
        return replace(text, requests=tuple(requests))

    def _join_requests(self) -> Text:
        texts = [self._swap_spans(self._random.choice(self._requests)) for _ in range(3 if self._chance(0.15) else 2)]
        if self._chance(0.06):
            texts[0] = self._bury_in_small_talk()
        requests = [texts[0].requests[0]]
        flags = texts[0].flags
        for text in texts[1:]:
            last, request = requests[-1], text.requests[0]
            # After a message or a remark, a bare observation reads as more of the same.
            if request.pieces[0].slot is Slot.WORDS and (last.pieces[-1].slot is Slot.WORDS or not last.slots):
                continue
            mark, _, link = self._random.choice(_JOINS).partition(" ")
            if mark and last.text[-1].isalnum():
                requests[-1] = replace(last, pieces=(*last.pieces, Piece(mark)))
            requests.append(replace(request, pieces=(Piece(link), *request.pieces)))
            flags |= text.flags
        return Text(tuple(requests), flags)

    def _add_aside(self) -> Text:
        """A chatty sentence before or after a request leaves it the same request."""
        text = self._swap_spans(self._random.choice(self._requests))
        [request] = text.requests
        aside = self._random.choice(self._small_talk).text.rstrip(".")
        if request.pieces[0].slot is not Slot.WORDS and self._chance(0.7):
            pieces = (Piece(aside + (". " if aside[-1:].isalnum() else " ")), *request.pieces)
        elif request.pieces[-1].slot is not Slot.WORDS:
            pieces = (*request.pieces, Piece((". " if request.text[-1].isalnum() else " ") + aside))
        else:
            return text
        return replace(text, requests=(replace(request, pieces=pieces),))

    def _bury_in_small_talk(self) -> Text:
        texts = [
            *self._random.choices(self._small_talk, k=self._random.randint(1, 4)),
            self._random.choice(self._remarks),
        ]
        if self._chance(0.4):
            self._random.shuffle(texts)
        request = MarkedRequest(Intent.OTHER, (Piece(". ".join(text.text.rstrip(".") for text in texts)),))
        return Text((request,), frozenset().union(*(text.flags for text in texts)))

    def _retype(self, text: Text) -> Text:
        bare, sloppy = self._chance(0.25), self._chance(0.25)

        def retyped(piece: Piece) -> Piece:
            words = _PUNCTUATION.sub("", piece.words).replace("'", "") if bare and piece.words != "?" else piece.words
            return Piece(re.sub(r"[a-z]{4,}", self._mistype, words) if sloppy else words, piece.slot)

        pieces = [[retyped(piece) for piece in request.pieces] for request in text.requests]
        if len(text.text.split()) > 2:
            if self._chance(0.06):
                pieces[0].insert(0, Piece(self._random.choice(_GREETINGS)))
            if self._chance(0.08) and not text.flags:
                pieces[-1].append(Piece(self._random.choice(_SIGN_OFFS)))
        requests = (MarkedRequest(old.intent, tuple(new)) for old, new in zip(text.requests, pieces, strict=True))
        return replace(text, requests=tuple(requests))

    def _mistype(self, match: re.Match[str]) -> str:
        word = match[0]
        if not self._chance(0.15):
            return word
        at = self._random.randrange(1, len(word) - 1)
        head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        return head + self._random.choice((following, following + letter, letter * 2 + following)) + tail

    def _swap_value(self, reply: Reply) -> Reply | None:
        """The same reply about another day or number, if it names or counts to its answer."""
        if reply.answer in WEEKDAYS and (reply.answer in reply.text.lower() or _NEXT_DOOR.search(reply.text)):
            shift = self._random.randrange(1, 7) if _WEEKDAY.search(reply.text) else 0

            def later(day: str) -> str:
                return WEEKDAYS[(WEEKDAYS.index(day.lower()) + shift) % 7]

            return replace(reply, answer=later(reply.answer), text=_WEEKDAY.sub(lambda day: later(day[0]), reply.text))
        if reply.answer.isdigit():
            number = self._random.randint(reply.question.min, reply.question.max)
            old, new = (rf"(?i)(?<!out of )\b(?:{each}|{NUMBER_WORDS[each]})\b" for each in (int(reply.answer), number))
            if len(re.findall(old, reply.text)) == 1 and not re.search(new, reply.text):
                spelling = str(number) if self._chance(0.3) else NUMBER_WORDS[number]
                return replace(reply, answer=str(number), text=re.sub(old, spelling, reply.text))
        return None

    def _ramble(self) -> Reply:
        replies = [*self._random.choices(self._rambles, k=self._random.randint(1, 4)), self._random.choice(self._wordy)]
        if self._chance(0.4):
            self._random.shuffle(replies)
        flags = frozenset().union(*(reply.flags for reply in replies))
        return Reply(replies[0].question, UNLABELLED, flags, ". ".join(reply.text.rstrip(".") for reply in replies))

    def _ask_differently(self, reply: Reply) -> Reply:
        question = reply.question
        if question.type is QuestionType.YES_NO and self._chance(0.5):
            fits_any = reply.answer in STATUSES[2:] or _TOPIC_FREE.fullmatch(plain(reply.text))
            if fits_any and not reply.flags:
                question = self._random.choice(self._custom if self._custom and self._chance(0.4) else self._yes_no)
        if question.id in PHRASINGS and self._chance(0.4 if question.id == "anything_else" else 0.15):
            question = question.model_copy(update={"id": "custom", "ask": self._random.choice(PHRASINGS[question.id])})
        return replace(reply, question=question)

    def _retell(self, reply: Reply) -> Reply:
        text = reply.text
        if self._chance(0.08):
            text = self._random.choice(_HESITATIONS) + text
        if self._chance(0.05) and text[-1] != "?":
            text = text.rstrip(".!") + self._random.choice(_ENDEARMENTS)
        if self._chance(0.3):
            text = _PUNCTUATION.sub("", text) or text
        elif self._chance(0.4):
            text = text + "." if text[-1].isalnum() else text.rstrip(".") or text
        return replace(reply, text=text.replace("'", "") if self._chance(0.1) else text)


def _kind(text: Text, request: MarkedRequest, piece: Piece) -> tuple[str, str] | None:
    """Spans of one kind can stand in for each other. None where the words decide a label."""
    if piece.slot is None or text.flags:
        return None
    if piece.slot in _PEOPLE:
        return None if _NOT_A_NAME.search(plain(piece.words)) else (Slot.PERSON, "")
    if piece.slot is Slot.WORDS and len(request.pieces) == 1:
        return None
    if piece.slot in (Slot.MEDICINE, Slot.PHONE, Slot.RELATION):
        return piece.slot, ""
    if piece.slot is Slot.TITLE and request.intent.endswith(("_shift", "_appointment")):
        return piece.slot, request.intent.rpartition("_")[2]
    return piece.slot, request.intent
