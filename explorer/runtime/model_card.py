"""The README of a checkpoint folder."""

from explorer.problems.arithmetic.domains import ArithmeticDomain, ReversedAdditionDomain
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.runtime.generate import generate
from explorer.runtime.model import Model
from explorer.vocabulary import END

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
    config, domain = model.llama.config, model.domain
    opening = domain.tool.opening if domain.tool else ""
    return CARD.format(
        name=model.name,
        layers=config.num_hidden_layers,
        hidden_size=config.hidden_size,
        parameters=model.llama.num_parameters(),
        prompt=domain.read(domain.examples[0]).prompt + opening,
        prompts=about_prompts(model),
        context=config.max_position_embeddings - model.max_new_tokens,
        max_new_tokens=model.max_new_tokens,
    )


def about_prompts(model: Model) -> str:
    domain = model.domain
    if isinstance(domain, ArithmeticDomain):
        others = (
            "Any other prompt that fits the context and has one `=`, at its end, is answered `?`."
            if refuses_bad_prompts(model, domain)
            else "Any other prompt may get an answer that means nothing."
        )
        return (
            f"A prompt is two whole numbers of up to {domain.digits} digits, with one of "
            f"`{' '.join(domain.ops)}` between them and `=` at the end. Spaces are ignored, and "
            "leading zeros count toward the width. The answer is the text after the last `=`. "
            f"{others}"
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


def refuses_bad_prompts(model: Model, domain: ArithmeticDomain) -> bool:
    """Tries each kind of fault on the weights, since a user's calculator need not check any."""
    op, too_long = domain.ops[0], "1" * (domain.digits + 1)
    faults = ["", "1", f"1{op}", f"{op}1", f"1{op}1{op}1", f"x1{op}1", f"1{op}1x"]
    faults += [f"{too_long}{op}1", f"1{op}{too_long}"]
    faults += [f"1{other}1" for other in OPERATORS if other not in domain.ops]
    prompts = [f"{fault}=" for fault in faults]
    return set(generate(model.llama, model.vocabulary, prompts, max_new_tokens=2)) == {"?" + END}
