"""How likely each name is for a window, against other things that people do."""

import importlib.resources
from collections.abc import Sequence

import numpy as np
import tensorflow as tf
from tokenizers import Tokenizer

from dtpn_tf.backbones import xclip
from dtpn_tf.backbones.catalog import PRETRAINED, TOKENIZER_NAME, XCLIP_ADVICE, Backbone, download
from dtpn_tf.by_name.names import as_phrase
from dtpn_tf.errors import InputError

# X-CLIP was trained with its cosines times this as logits.
LOGIT_SCALE = 100
# A rival whose text is this close to a name means the same, and would take its share.
SAME_MEANING = 0.885
# Adapting a text to a window costs time, so only the likeliest rivals get that far.
RIVALS_A_WINDOW = 24
TEXTS_AT_ONCE = 1024


class Matcher:
    def __init__(self, backbone: Backbone, names: Sequence[str]) -> None:
        vocabulary = importlib.resources.files(__package__).joinpath("everyday.txt")
        rivals = [line for line in vocabulary.read_text("utf-8").splitlines() if line[0] != "#"]
        embedded = embed_texts(backbone, [*map(as_phrase, names), *rivals])
        self.names, others = np.split(embedded, [len(names)])
        closeness = (unit(others) @ unit(self.names).T).max(axis=1)
        # Those least like the names stay in any case, so that there are always enough.
        kept = max((closeness < SAME_MEANING).sum(), RIVALS_A_WINDOW)
        self.rivals = others[np.argsort(closeness)[:kept]]
        network = xclip.matching_network(backbone, len(names) + RIVALS_A_WINDOW)
        self._cosines = tf.function(network, autograph=False, reduce_retracing=True)

    def logits(self, windows: np.ndarray) -> np.ndarray:
        """From a record's rows to (windows, names + rivals). Each window has its own rivals."""
        video, prompts = xclip.split_windows(windows)
        likeliest = np.argsort(-video[:, 0] @ unit(self.rivals).T)[:, :RIVALS_A_WINDOW]
        names = np.broadcast_to(self.names, (len(video), *self.names.shape))
        texts = np.concatenate([names, self.rivals[likeliest]], axis=1)
        return LOGIT_SCALE * self._cosines([video, prompts, texts]).numpy()


def embed_texts(backbone: Backbone, texts: Sequence[str]) -> np.ndarray:
    """Returns (texts, 512)."""
    file = backbone.weights.with_name(TOKENIZER_NAME)
    if not file.is_file():
        file = download(PRETRAINED["xclip"], TOKENIZER_NAME, XCLIP_ADVICE)
    try:
        tokenizer = Tokenizer.from_file(str(file))
    except Exception as error:  # The library raises nothing more specific.
        raise InputError(f"{file}: is damaged ({error}).") from error
    tokens = [tokenizer.encode(text).ids for text in texts]
    length = max(map(len, tokens))
    if length > xclip.MOST_TOKENS:
        longest = texts[int(np.argmax([len(own) for own in tokens]))]
        raise InputError(f"--labels: '{longest[:40]}…' is too long. The limit is about 60 words.")
    # Tokens see only earlier ones, so what pads a text changes nothing.
    padded = np.array([own + [0] * (length - len(own)) for own in tokens], "int32")
    network = xclip.text_network(backbone, length)
    batches = np.array_split(padded, -(-padded.size // (8 * TEXTS_AT_ONCE)))
    return np.concatenate([network(batch).numpy() for batch in batches])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
