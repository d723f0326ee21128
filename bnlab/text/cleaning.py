"""Which cleaning steps run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cleaning:
    """The steps of Ruz et al. (2022, section 3.2), in the order they run. False leaves one out.

    Attributes
    ----------
    retweets : drop retweets, which are someone else's words.
    links : remove web and e-mail addresses.
    repeats : drop a text that an earlier post has, whatever its case, accents, spacing and links.
        A repeat could land on both sides of a split, and makes its words look linked.
    hashtags, mentions, numbers : remove them.
    other_languages : drop posts that are surely in another language.
    repeated_letters : shorten "holaaaa" to "hola".
    spelling : correct rare lower-case words that are one slip away from a common word.
    punctuation : remove punctuation, symbols and emoji.
    stop_words : remove function words. Opinion words are counted before they go.
    """

    retweets: bool = True
    links: bool = True
    repeats: bool = True
    hashtags: bool = True
    mentions: bool = True
    numbers: bool = True
    other_languages: bool = True
    repeated_letters: bool = True
    spelling: bool = True
    punctuation: bool = True
    stop_words: bool = True
