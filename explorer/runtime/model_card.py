"""The README of a checkpoint folder."""

from explorer.problems.arithmetic_domain import ArithmeticDomain, ReversedAdditionDomain
from explorer.problems.domain import Domain
from explorer.runtime.model import Model

CARD = """\
---
library_name: transformers
pipeline_tag: text-generation
---

# {name}

A stock `LlamaForCausalLM` made by Carry Lab: {layers} layers, hidden size {hidden_size},
{parameters:,} parameters.

```python
from transformers import pipeline

pipeline("text-generation", model="path/to/this/folder")({prompt!r})[0]["generated_text"]
```

{prompts}

## Limits

- Context: {context} tokens of prompt, counting the `<s>` that the tokenizer puts first.
- It writes at most {max_new_tokens} tokens. Decode greedily, in float32.
"""


def model_card(model: Model) -> str:
    config = model.llama.config
    return CARD.format(
        name=model.name,
        layers=config.num_hidden_layers,
        hidden_size=config.hidden_size,
        parameters=model.llama.num_parameters(),
        prompt=model.domain.read(model.domain.examples[0]).prompt,
        prompts=about_prompts(model.domain),
        context=config.max_position_embeddings - model.max_new_tokens,
        max_new_tokens=model.max_new_tokens,
    )


def about_prompts(domain: Domain) -> str:
    if isinstance(domain, ArithmeticDomain):
        return (
            f"A prompt is two whole numbers of up to {domain.digits} digits, with one of "
            f"`{' '.join(domain.ops)}` between them and `=` at the end. Spaces are ignored, and "
            "leading zeros count toward the width. The answer is the text after the last `=`. "
            "Any other prompt that fits the context and has one `=`, at its end, is answered `?`."
        )
    if isinstance(domain, ReversedAdditionDomain):
        return (
            f"A prompt is two whole numbers, each padded with zeros to {domain.digits} digits, "
            f"with `+` between them and `=` at the end. The answer has {domain.digits + 1} digits, "
            f"with the units {'first' if domain.reverse else 'last'}."
        )
    usage = "`carrylab run path/to/this/folder PROBLEM` turns a typed problem into such a prompt."
    if domain.tool:
        usage += (
            f" It also inserts the tool's reply after each `{domain.tool.trigger}`, "
            "which `pipeline` does not."
        )
    return usage
