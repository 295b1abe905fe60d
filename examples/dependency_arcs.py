"""Find each word's head with nn.Biaffine over a frozen encoder, trained with skorch.

It trains on the dev trees of UD English EWT and scores on the test trees. Each word takes its
best head on its own, so the result need not be a tree.
"""

import numpy as np
import torch
from skorch import NeuralNet
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from sklearn_pairhead.datasets import fetch_ud_ewt
from sklearn_pairhead.nn import Biaffine

ENCODER, LAYER = "distilbert/distilbert-base-uncased", 4
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
IGNORED = -100  # cross-entropy skips this target

Sentence = tuple[Tensor, Tensor]


@torch.no_grad()
def encode(trees: list[tuple[list[str], np.ndarray]]) -> list[Sentence]:
    """Return each sentence's vectors and heads, with the root at position 0."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER, n_layers=LAYER).to(DEVICE)
    trees, sentences = sorted(trees, key=lambda tree: len(tree[0])), []
    for start in range(0, len(trees), 32):
        texts, heads = zip(*trees[start : start + 32])
        pieces = tokenizer(list(texts), is_split_into_words=True, padding=True, return_tensors="pt")
        states = encoder(**pieces.to(DEVICE)).last_hidden_state.cpu()
        for row, words in enumerate(texts):
            spans = [pieces.word_to_tokens(row, word) or (0, 1) for word in range(len(words))]
            vectors = [states[row, first:stop].mean(dim=0) for first, stop in [(0, 1), *spans]]
            sentences.append((torch.stack(vectors), torch.tensor([IGNORED, *heads[row]])))
    return sentences


def pad(batch: list[Sentence]) -> Sentence:
    vectors, heads = map(list, zip(*batch))
    return pad_sequence(vectors, True), pad_sequence(heads, True, IGNORED)


class Arcs(nn.Module):
    """Scores of shape (batch, head, word): the layer's, plus a learned one for each distance."""

    def __init__(self, width: int, reach: int = 10):
        super().__init__()
        self.biaffine = Biaffine(width, n_proj=256, dropout=0.33, bias_y=False)
        self.by_distance, self.reach = nn.Embedding(2 * reach + 1, 1), reach
        nn.init.zeros_(self.by_distance.weight)

    def forward(self, vectors: Tensor) -> Tensor:
        places = torch.arange(vectors.shape[1], device=vectors.device)
        distance = (places[:, None] - places).clamp(-self.reach, self.reach) + self.reach
        scores = self.biaffine(vectors, vectors).mT + 10 * self.by_distance(distance)[..., 0]
        return scores.masked_fill((vectors == 0).all(dim=2)[:, :, None], -torch.inf)


class Sentences(list, torch.utils.data.Dataset):
    """A list that skorch takes as a data set."""


torch.manual_seed(0)
data = fetch_ud_ewt()
train, test = Sentences(encode(data.dev)), Sentences(encode(data.test))
net = NeuralNet(
    Arcs(train[0][0].shape[1]),
    nn.CrossEntropyLoss,
    optimizer=torch.optim.AdamW,
    lr=1e-3,
    max_epochs=10,
    batch_size=32,
    train_split=None,
    iterator_train__shuffle=True,
    iterator_train__collate_fn=pad,
    iterator_valid__collate_fn=pad,
    device=DEVICE,
).fit(train)

chosen = [row for scores in net.forward_iter(test) for row in scores.argmax(dim=1)]
gold = torch.cat([heads[1:] for _, heads in test])
guesses = {
    "nn.Biaffine": [row[1 : len(heads)] for row, (_, heads) in zip(chosen, test)],
    "attach to the next word": [torch.arange(2, len(h) + 1) % len(h) for _, h in test],
    "attach to the previous word": [torch.arange(len(h) - 1) for _, h in test],
}
print(f"\nUnlabelled attachment accuracy on {len(gold)} test words, punctuation included")
for name, guess in guesses.items():
    print(f"{(torch.cat(guess) == gold).float().mean():.3f}  {name}")
