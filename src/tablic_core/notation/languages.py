"""The words for cards, one table a language. Each entry lists its spellings in lower case.

Words of three letters or more are also read without their accents.
"""

from __future__ import annotations

from typing import NamedTuple


class Language(NamedTuple):
    """What one language calls things."""

    ranks: str
    """From the ace to the king, with commas between the ranks."""
    suits: str
    """Clubs, diamonds, hearts and spades. A name of two words has a hyphen between them."""
    takes: str = ""
    """What may stand between a card and those that it takes."""
    of: str = ""
    """What may stand between a rank and its suit."""
    scoring_cards: str = ""
    """The two-word names of the 2♣, and then of the 10♦, with a hyphen between the words."""


LANGUAGES = {
    "signs": Language(
        ranks="a, 2, 3, 4, 5, 6, 7, 8, 9, 10 t, j, q, k",
        suits="♣ ♧, ♦ ♢, ♥ ♡ ❤, ♠ ♤",
        takes="x",
    ),
    "English": Language(
        ranks="ace, two deuce, three, four, five, six, seven, eight, nine, ten, jack, queen, king",
        suits="club clubs, diamond diamonds, heart hearts, spade spades",
        takes="take takes captures",
        of="of",
    ),
    "Serbian": Language(
        ranks="kec, dvojka dvica, trojka, četvorka, petica, šestica, sedmica, osmica, devetka, desetka, "
        "ž z žandar pub, d dama, kralj",
        suits="tref trefa, karo kara karoa, herc herca, pik pika",
        takes="nosi uzima",
        scoring_cards="mala-dvojka mala-dvica, velika-desetka",
    ),
    "Serbian in Cyrillic": Language(
        ranks="а кец, двојка двица, тројка, четворка, петица, шестица, седмица, осмица, деветка, десетка, "
        "ј ж жандар пуб, д дама, к краљ",
        suits="треф трефа, каро кара кароа, херц херца, пик пика",
        takes="носи узима х",
        scoring_cards="мала-двојка мала-двица, велика-десетка",
    ),
    "Macedonian": Language(
        ranks="kec, dvojka, trojka, četvorka, petka, šestka, sedumka, osumka, devetka, desetka, "
        "džandar, dama, kral pop",
        suits="detelina, baklava, srce, list",
        takes="zema",
    ),
    "Macedonian in Cyrillic": Language(
        ranks="кец, двојка, тројка, четворка, петка, шестка, седумка, осумка, деветка, десетка, џандар, дама, крал поп",
        suits="детелина, баклава, срце, лист",
        takes="зема",
    ),
    "Bulgarian": Language(
        ranks="асо, двойка, тройка, четворка, петица, шестица, седмица, осмица, деветка девятка, десетка десятка, "
        "вале, дама, поп",
        suits="спатия, каро, купа, пика",
        takes="взема взима",
    ),
    "Romanian": Language(
        ranks="asul, doi, trei, patru, cinci, șase, șapte, opt, nouă, zece, valet juvete, damă regină, rege popă",
        suits="treflă, romb caro, cupă inimă-roșie, pică inimă-neagră",
        takes="ia",
        of="de",
    ),
}

ACE_BESIDE_A_SUIT = ("as", "ас")
"""Alone, the Latin one is the ace of spades, and the Cyrillic one looks like AC."""
