"""Reads a check-in reply, as a layer on top of the rules."""

from datetime import date

from agent.local.labels import ANSWERS, ANSWERS_TO, NUMBER_WORDS, STATUSES
from agent.local.model import Output, current, softmax
from agent.local.thresholds import Thresholds, raised
from checkins.extraction import Extraction, Flag, Status
from checkins.extraction.words import plain
from checkins.scripts.model import Question, QuestionType

# An id fixes what a question means however a script words it, and a short cue leaves the model less to misread.
_CUES = {
    ("slept_well", QuestionType.YES_NO): "slept well?",
    ("took_meds", QuestionType.YES_NO): "taken pills?",
    ("has_eaten", QuestionType.YES_NO): "eaten?",
    ("in_pain", QuestionType.YES_NO): "any pain?",
    ("had_fall", QuestionType.YES_NO): "fallen?",
    ("pain_level", QuestionType.SCALE): "pain score?",
    ("mood", QuestionType.SCALE): "mood?",
    ("day_of_week", QuestionType.DAY_OF_WEEK): "what day?",
    ("pain_where", QuestionType.TEXT): "hurts where?",
}
# On these scales the model knows what words are worth, such as "none" or "so-so".
_TAUGHT_SCALES = {("mood", 1, 5), ("pain_level", 0, 10)}


def extract(question: Question, reply: str, today: date, so_far: Extraction) -> Extraction:
    """An `Extractor`. It names the flags that it finds, and an answer only when sure of it."""
    model = current()
    return decide(question, reply, model.run(reply, wording(question)), model.thresholds)


def wording(question: Question) -> str:
    """The question as the model is shown it."""
    return _CUES.get((question.id, question.type), question.ask)


def decide(question: Question, reply: str, output: Output, thresholds: Thresholds) -> Extraction:
    names = raised(output.flags, thresholds.reply_flags)
    flags = frozenset(flag for flag in Flag if flag in names)
    answer, probability = _likeliest(question, output)
    if probability < (thresholds.stop if answer == Status.STOP else thresholds.answer):
        return Extraction(flags=flags)
    if answer in STATUSES:
        return Extraction(None, Status(answer), flags)
    value = reply if question.type is QuestionType.TEXT else question.answer_named(answer)
    if value is None or (question.type is QuestionType.SCALE and not _is_on_scale(question, reply, int(answer))):
        return Extraction(flags=flags)
    return Extraction(value, Status.ANSWERED, flags)


def _likeliest(question: Question, output: Output) -> tuple[str, float]:
    possible = ANSWERS_TO[question.type]
    by_window = softmax(output.answers[:, [ANSWERS.index(answer) for answer in possible]])
    # In a long reply, a stretch that is off the subject has no vote, and stretches that disagree cancel out.
    answering = by_window[by_window.argmax(axis=1) != possible.index(Status.UNCLEAR)]
    probabilities = (answering if len(answering) else by_window).mean(axis=0)
    return possible[probabilities.argmax()], float(probabilities.max())


def _is_on_scale(question: Question, reply: str, number: int) -> bool:
    if (question.id, question.min, question.max) in _TAUGHT_SCALES:
        return True
    # The model counts no higher than ten, so on a longer scale it would take "twenty five" for five.
    return question.max < len(NUMBER_WORDS) and not {str(number), NUMBER_WORDS[number]}.isdisjoint(plain(reply).split())
