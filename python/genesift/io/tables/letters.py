"""Finding and counting one letter in a block of text. With a bit for each byte, that takes half the time."""

import numpy as np


def places_of(letter: str, codes: np.ndarray) -> np.ndarray:
    marks = _marks(letter, codes)
    filled = np.flatnonzero(marks != 0)
    bits = np.flatnonzero(np.unpackbits(marks[filled], bitorder="little").view(bool))
    return filled[bits >> 3] << 3 | bits & 7


def counts_between(letter: str, codes: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How often the letter stands from each of the rising `edges` up to the next."""
    words = _marks(letter, codes).view("<u8")
    up_to_word_end = np.cumsum(np.bitwise_count(words), dtype=np.int64)
    word, bit = edges >> 6, (edges & 63).astype(np.uint64)
    return np.diff(up_to_word_end[word] - np.bitwise_count(words[word] >> bit))


def _marks(letter: str, codes: np.ndarray) -> np.ndarray:
    """Whole words of 64 bits, with room for an edge at the end."""
    bits = np.packbits(codes == ord(letter), bitorder="little")
    return np.concatenate([bits, np.zeros(8 - len(bits) % 8, np.uint8)])
