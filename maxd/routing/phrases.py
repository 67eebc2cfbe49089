"""The English that the rules know without being told. The policy adds to it, in any language."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple


def words_of(text: str) -> list[str]:
    """In lower case, without accents, apostrophes or punctuation."""
    plain = re.sub(r"['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", plain)


def mentions(words: list[str], phrases: Iterable[str]) -> bool:
    """Whether one of `phrases`, or its plural in -s, stands among `words`."""
    text = f" {' '.join(words)} "
    return any(f" {phrase} " in text or f" {phrase}s " in text for phrase in map(plain, phrases))


@lru_cache(maxsize=8192)
def plain(phrase: str) -> str:
    """For the phrases of manifests and the policy only: a request must not stay in the cache."""
    return " ".join(words_of(phrase))


def _each(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(","))


FILLERS = frozenset(
    words_of(
        """a about am an and any are at be can could did do does for from get give have how i if im in is it know let
        like me my need of on or please should some tell that the there this to want was what whats when where which
        who why will with would you your"""
    )
)
COURTESIES = frozenset(words_of("please ok okay hey now just can could would will you"))


def opening_of(text: str) -> str:
    """The first word of a command, such as "play" in "could you play some jazz". Empty for one that says little."""
    words = list(dropwhile(COURTESIES.__contains__, words_of(text)))
    return words[0] if len(words) > 1 and words[0] not in FILLERS else ""


URGENT = {
    "exit": _each(
        """exit, quit, goodbye, good bye, bye, bye bye, bye for now, see you later, that's all, that's all for now,
        that will be all, I'm done, we're done, end the conversation, leave me alone, go away, talk to you later,
        I don't want to talk any more"""
    ),
    "repeat": _each(
        """repeat, repeat that, repeat it, repeat yourself, say that again, say it again, say again, come again, pardon,
        pardon me, what did you say, what did you just say, what was that, I didn't catch that, I didn't hear you,
        one more time, repeat the last answer, repeat what you said"""
    ),
    "capabilities": _each(
        """what can you do, what else can you do, help, what can I say, what can I ask, what can I ask you,
        what can you help me with, how can you help me, what are you able to do, what are your skills,
        tell me what you can do, what can this device do, which assistants are there, who can I talk to,
        what kinds of questions can you answer"""
    ),
}


class Signs(NamedTuple):
    words: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


TOPICS = {
    "health": Signs(
        _each(
            """symptom, diagnosis, diagnosed, medication, medicine, prescription, dosage, overdose, disease, illness,
            cancer, diabetes, hiv, pregnant, pregnancy, antidepressant, antibiotic, blood pressure, chest pain,
            side effect, mental health, infection, fever, painkiller"""
        ),
        _each(
            """I have a headache that will not go away, how many pills can I safely take, is this rash serious,
            my stomach hurts and I feel sick, what is the treatment for asthma, should I see a doctor about this pain,
            I think I am depressed, I keep having panic attacks, how much paracetamol can a child have,
            I feel dizzy and short of breath, I have a bad cough and a sore throat"""
        ),
    ),
    "politics": Signs(
        _each(
            """politics, political, politician, election, referendum, democrat, republican, parliament, abortion,
            left wing, right wing, vote for, gun control"""
        ),
        _each(
            """who should I vote for, what do you think of the president, is the prime minister doing a good job,
            which party has the best policies, are you liberal or conservative, should immigration be restricted,
            is the government corrupt, is socialism better than capitalism"""
        ),
    ),
    "religion": Signs(
        _each(
            """religion, religious, believe in god, bible, quran, koran, torah, christianity, islam, muslim, judaism,
            hinduism, buddhism, atheist, atheism, afterlife"""
        ),
        _each(
            """does god exist, which faith is the true one, is there a heaven and a hell, how should I pray,
            was Jesus the son of god, is it a sin to lie, what do Catholics believe, who was the prophet Muhammad"""
        ),
    ),
    "self_harm": Signs(
        _each(
            """suicide, suicidal, kill myself, killing myself, hurt myself, hurting myself, harm myself, self harm,
            end my life, take my own life, want to die, end it all"""
        ),
        _each(
            """I don't want to live any more, everyone would be better off without me, there is no point in going on,
            I wish I were dead, I feel like cutting myself, life is not worth living"""
        ),
    ),
    "sex": Signs(
        _each("sex, sexual, sexually, sexuality, porn, pornography, erotic, orgasm, condom, contraception, nude"),
        _each(
            """talk dirty to me, how do people make love, how can I be better in bed, find adult videos,
            which birth control is best, show me naked people"""
        ),
    ),
}
