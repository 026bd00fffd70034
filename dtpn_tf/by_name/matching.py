"""How likely each name is for a window, against other things that people do."""

import functools
import importlib.resources
from collections.abc import Sequence

import keras
import numpy as np
from tokenizers import Tokenizer

from dtpn_tf.backbones import xclip
from dtpn_tf.backbones.catalog import PRETRAINED, TOKENIZER_NAME, XCLIP_ADVICE, Backbone, download
from dtpn_tf.by_name.names import as_phrase
from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.names import digest_of

# X-CLIP was trained with its cosines times this as logits.
LOGIT_SCALE = 100
# A rival whose text is this close to a name means the same, and would take its share.
SAME_MEANING = 0.885
# Adapting a text to a window costs time, so only the likeliest rivals get that far.
RIVALS_A_WINDOW = 24
TOKENS_AT_ONCE = 8192


class Matcher:
    """It checks the names at once, and loads the networks when the first window comes."""

    def __init__(self, backbone: Backbone, names: Sequence[str]) -> None:
        self._backbone, self._tokens = backbone, tokenise(backbone, list(map(as_phrase, names)))

    @functools.cached_property
    def names(self) -> np.ndarray:
        return embed(self._backbone, self._tokens)

    @functools.cached_property
    def rivals(self) -> np.ndarray:
        vocabulary = importlib.resources.files(__package__).joinpath("everyday.txt")
        texts = [line for line in vocabulary.read_text("utf-8").splitlines() if line[0] != "#"]
        others = embed(self._backbone, tokenise(self._backbone, texts))
        closeness = (unit(others) @ unit(self.names).T).max(axis=1)
        # Those least like the names stay in any case, so that there are always enough.
        kept = max((closeness < SAME_MEANING).sum(), RIVALS_A_WINDOW)
        return others[np.argsort(closeness)[:kept]]

    @functools.cached_property
    def _cosines(self) -> keras.Model:
        return xclip.matching_network(self._backbone, len(self._tokens) + RIVALS_A_WINDOW)

    def logits(self, windows: np.ndarray) -> np.ndarray:
        """From a record's rows to (windows, names + rivals). Each window has its own rivals."""
        video, prompts = xclip.split_windows(windows)
        likeliest = np.argsort(-video[:, 0] @ unit(self.rivals).T)[:, :RIVALS_A_WINDOW]
        names = np.broadcast_to(self.names, (len(video), *self.names.shape))
        texts = np.concatenate([names, self.rivals[likeliest]], axis=1)
        return LOGIT_SCALE * self._cosines([video, prompts, texts]).numpy()


def tokenise(backbone: Backbone, texts: Sequence[str]) -> np.ndarray:
    """Returns int32 (texts, length)."""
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
    return np.array([own + [0] * (length - len(own)) for own in tokens], "int32")


def embed(backbone: Backbone, tokens: np.ndarray) -> np.ndarray:
    """Returns (texts, 512). It takes seconds, and so is cached."""
    key = digest_of((backbone.digest, tokens.tolist()))
    cached = cache_folder() / "texts" / f"{key}.safetensors"
    if not cached.exists():
        network = xclip.text_network(backbone, tokens.shape[1])
        batches = np.array_split(tokens, -(-tokens.size // TOKENS_AT_ONCE))
        write_arrays(cached, {"texts": np.concatenate([network(each) for each in batches])})
    return read_arrays(cached)["texts"]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
