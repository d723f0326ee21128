"""Simulated English product reviews, in which the opinions and the word links are planted."""

import numpy as np
import pandas as pd

REVIEWS_PER_DOMAIN = 2000  # as in the paper
REPEATED_SHARE = 0.04

# For each domain: its things, its own praise, and its own complaints. Two-word entries are links.
DOMAINS = {
    "toasters": (
        "toaster lever tray dial cord slot timer handle",
        "user friendly, well built, sturdy, quick, compact",
        "badly made, dangerously hot, flimsy, uneven, rusty",
    ),
    "novels": (
        "novel plot ending narrator dialogue chapter villain setting",
        "beautifully written, well paced, gripping, moving, witty",
        "badly edited, far fetched, boring, predictable, tedious",
    ),
    "headphones": (
        "headset cable bass battery case microphone fit volume",
        "crystal clear, well balanced, comfortable, light, reliable",
        "poorly made, painfully tight, tinny, uncomfortable, faulty",
    ),
}
PRAISE = "great, good, excellent, perfect, wonderful, nice, amazing, superb, solid, lovely"
COMPLAINTS = "bad, poor, terrible, awful, useless, disappointing, cheap, annoying"
VERDICTS = {
    "positive": "I highly recommend it, I love it, Five stars, Worth every penny, Very happy",
    "negative": "A waste of money, I want a refund, One star, Customer service was rude, Avoid it",
}
OPINIONS = ("The {} is {}.", "I found the {} {}.", "This {} seems {}.", "My {} was really {}.")
FACTS = (
    "The {thing} came on {day}.",
    "My {person} ordered the {thing} last {season}.",
    "I showed the {thing} to a {person} at the {place}.",
    "We keep the {thing} in the {place}.",
    "A {person} asked about the {thing} on {day}.",
    "It went with us to the {place} in {season}.",
)
FILLERS = {
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "season": "spring summer autumn winter January March June October December",
    "person": "sister brother cousin neighbour colleague teacher niece friend nephew lodger",
    "place": "office garage attic cabin library station hotel school basement garden studio shed",
}


def simulate_reviews(seed: int = 0) -> pd.DataFrame:
    """Columns text, group (the domain) and label. A few reviews are repeated, as real ones are."""
    random = np.random.default_rng(seed)
    rows = []
    for domain in DOMAINS:
        labels = random.permutation(list(VERDICTS) * (REVIEWS_PER_DOMAIN // 2))
        reviews = [(_review(random, domain, label), domain, str(label)) for label in labels]
        repeats = int(REPEATED_SHARE * len(reviews))
        rows += reviews[:-repeats] + reviews[:repeats]
    return pd.DataFrame(rows, columns=["text", "group", "label"])


def _review(random: np.random.Generator, domain: str, label: str) -> str:
    things, own_praise, own_complaints = DOMAINS[domain]
    qualities = {"positive": (PRAISE, own_praise), "negative": (COMPLAINTS, own_complaints)}
    other = {"positive": "negative", "negative": "positive"}

    def pick(options: list[str] | tuple[str, ...]) -> str:
        # As with real words, the first of a list are used far more than the last.
        return options[int((len(options) + 1) ** random.random()) - 1]

    def mood() -> str:
        # Reviewers also mention what went the other way: the paper's "thwarted expectations".
        return label if random.random() < 0.75 else other[label]

    def fact() -> str:
        words = {slot: pick(options.split()) for slot, options in FILLERS.items()}
        return pick(FACTS).format(thing=pick(things.split()), **words)

    def opinion() -> str:
        side, negated = mood(), random.random() < 0.15
        quality = pick(pick(qualities[other[side] if negated else side]).split(", "))
        return pick(OPINIONS).format(pick(things.split()), f"not {quality}" if negated else quality)

    sentences = [fact() for _ in range(1 + random.poisson(1.5))]
    sentences += [opinion() for _ in range(1 + random.poisson(2.5))]
    if random.random() < 0.5:
        sentences.append(pick(VERDICTS[mood()].split(", ")) + ".")
    return " ".join(sentences)
