"""What the quantities are called, and how their values are written."""

from explorer.problems.arithmetic.places import raised
from explorer.programs.settings import Size

NAMES = {
    "layers": "Layers",
    "hidden_size": "Residual width (columns)",
    "mlp_width": "MLP width (neurons a layer)",
    "heads": "Attention heads a layer",
    "parameters": "Dense parameters",
    "nonzero_parameters": "Non-zero parameters",
    "weight_bytes": "Weights (bytes)",
    "max_new_tokens": "Tokens written",
    "sequential_steps": "Steps (layers × tokens)",
    "operations": "Operations an answer",
    "cache_bytes": "Key-value cache (bytes)",
    "answer_seconds": "Seconds an answer",
    "examples": "Training examples",
    "train_seconds": "Training time (seconds)",
    "accuracy": "Right answers (%)",
}


def size_title(size: Size) -> str:
    return "Digits in each number" if size.name == "digits" else f"{size.label} ({size.unit})"


def amount(value: float) -> str:
    """Whole numbers are exact up to a trillion.

    >>> amount(56376), amount(1344 * 10**24), amount(0.01234), amount(99.9997)
    ('56,376', '1.3×10²⁷', '0.0123', '99.9997')
    """
    if value >= 1e12:
        mantissa, exponent = f"{value:.1e}".split("e+")
        return f"{mantissa}×10{raised(int(exponent))}"
    if value == int(value):
        return f"{int(value):,}"
    return f"{value:.3g}" if value < 10 else f"{value:,g}"  # so that 99.9997% is not 100%
