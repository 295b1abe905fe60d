"""The text on parameters and attributes that the nine estimators' docstrings share."""

import inspect
from dataclasses import fields

from .._public import Class

PARAMETERS = {
    "n_components": ("int", "Width of the code z."),
    "items": (
        "array, memmap or pandas frame, or one for each slot",
        "The items' codes. With it, a 2-D X holds ids: row numbers, or the frame's index labels.\n"
        "It is read at every call, shared by ``clone`` and saved with the model.",
    ),
    "code_dim": ("int, or one for each slot", "Width of each code in a flat X."),
    "extra_dim": ("int", "Number of extra columns after the codes or ids."),
    "standardize": ("bool", "Centre and scale the codes and the extra columns."),
    "encoder_dim": ("int or None", "Width of the two-layer item encoder. None: no encoder."),
    "dropout": (
        "float",
        "Dropout rate in the encoder. It also sets the size of the noise that ``fit`` adds to\n"
        "standardised codes. It has no effect without an encoder or without y.",
    ),
    "loss": ("str", 'The objective; "auto" chooses from y. Others: {losses}.'),
    "max_epochs": ("int", "The most passes over the training rows."),
    "batch_size": ('int or "auto"', 'Rows in a step. "auto" grows with the data.'),
    "learning_rate": ("float", "Step size of AdamW."),
    "weight_decay": ("float", "Decoupled weight decay of AdamW."),
    "early_stopping": (
        "bool",
        "Hold out some pairs, stop when their loss stalls, and keep the best epoch. Nothing is\n"
        "held out of fewer than ten distinct pairs.",
    ),
    "validation_fraction": ("float", "Share of the distinct pairs to hold out."),
    "validation_cv": ("splitter", "Hold out its first test fold instead."),
    "n_iter_no_change": (
        'int or "auto"',
        'Epochs without a gain before stopping. "auto": six, or more if they are short.',
    ),
    "warm_start": ("bool", "Let ``fit`` continue from the present weights."),
    "callbacks": ("list of skorch callbacks", "Copied, and given to the net that trains."),
    "device": (
        '"auto", "cpu", "cuda" or "cuda:N"',
        '"auto" takes CUDA where present. A fitted model whose GPU is absent predicts on the CPU.',
    ),
    "random_state": ("int or RandomState", "Seed of a fit. A `validation_cv` has its own."),
    "verbose": ("int", "Show a progress bar."),
    "class_weight": ('dict or "balanced"', "Weight of each class."),
    "n_experts": ("int", "Number of linear experts."),
    "derived_features": (
        "tuple of str",
        'Symmetric features computed for the head: "abs_diff" (of the encoded and of the\n'
        'standardised codes) and "cosine" (of the raw codes).',
    ),
    "scale": ("float", "The head's scores are divided by its input width to this power."),
    "bias_x": ("bool", "Append a 1 to the first slot, which gives terms without that slot."),
    "bias_y": ("bool", "The same for the second slot."),
    "decompose": ("bool", "Make each component a product of one dot product per slot."),
}

ATTRIBUTES = """\
Attributes
----------
module_ : torch.nn.Module
    The whole model, kept on the CPU.
history_ : list of dict
    One record an epoch: "epoch", "train_loss", "valid_loss" and what callbacks added.
best_epoch_ : int
    The epoch whose weights were kept; 0 for the starting weights.
classes_ : ndarray
    The sorted labels, if y held labels.
n_features_in_ : int
    Values in a row of the X that was fitted.
feature_names_in_ : ndarray
    Column names, if X had them."""


def documented(cls: Class) -> Class:
    """Put the shared sections between a docstring's summary and its examples."""
    lines = ["Parameters", "----------"]
    losses = ", ".join(f'"{loss}"' for loss in cls._losses)  # type: ignore[attr-defined]
    for field in fields(cls):
        kind, text = PARAMETERS[field.name]
        lines.append(f"{field.name} : {kind}, default={field.default!r}")
        lines += [f"    {line}" for line in text.format(losses=losses).splitlines()]
    summary, heading, examples = inspect.cleandoc(cls.__doc__ or "").partition("Examples\n")
    cls.__doc__ = "\n\n".join([summary.strip(), "\n".join(lines), ATTRIBUTES, heading + examples])
    return cls
