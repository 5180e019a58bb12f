"""The README of a checkpoint folder."""

import shlex

from explorer.compiler.target import LLAMA_CPP
from explorer.runtime.checkpoint_files import GGUF
from explorer.runtime.generate import generate
from explorer.runtime.half_cache import TRIED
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

{call}
```

{prompts}
{about_map}{about_gguf}
## Limits

- Context: {context:,} tokens, for the prompt, the `<s>` put before it, and the answer.
- It writes at most {max_new_tokens} tokens. Decode greedily, in {precision}.
{formats}"""
IN_LLAMA_CPP = """
## llama.cpp

```sh
{command}
```

It needs no other flag. The chat programs wrap a prompt in a template, so use this one, or the
server's `/completion`. Do not quantise the file. {checked}
"""
FORMATS = {
    "float32": "float32 only: a cast to 16 bits breaks them",
    "float16": "float16 only. Keep the `dtype` above: without it, transformers 4 loads float32",
    "bfloat16": "bfloat16 and float32, and overflow float16",
}


def model_card(model: Model, gguf: bool = False) -> str:
    config, domain = model.llama.config, model.domain
    opening = domain.tool.opening if domain.tool else ""
    prompt = domain.read(domain.examples[0]).prompt + opening
    is_exact = model.is_compiled and not model.damage
    return CARD.format(
        name=model.name,
        layers=config.num_hidden_layers,
        hidden_size=config.hidden_size,
        parameters=model.llama.num_parameters(),
        call=pipeline_call(model, "path/to/this/folder", prompt),
        precision=model.precision,
        formats=f"- The weights are exact in {FORMATS[model.precision]}.\n" if is_exact else "",
        prompts=about_prompts(model),
        about_map=about_map(model),
        about_gguf=about_gguf(model, prompt) if gguf else "",
        context=config.max_position_embeddings,
        max_new_tokens=model.max_new_tokens,
    )


def pipeline_call(model: Model, folder: str, prompt: str) -> str:
    dtype = "" if model.precision == "float32" else f', dtype="{model.precision}"'
    return f'pipeline("text-generation", model="{folder}"{dtype})({prompt!r})[0]["generated_text"]'


def llama_cpp_command(file: str, prompt: str) -> str:
    return shlex.join(["llama-completion", "-m", file, "-p", prompt])


def about_gguf(model: Model, prompt: str) -> str:
    checked = (
        "It is the same program in float32, compiled for heads that stay exact in a 16-bit cache. "
        f"Their context is {LLAMA_CPP.context:,} tokens."
        if model.is_compiled
        else f"A 16-bit cache can tip a close call. With one, the model kept every right answer to "
        f"its examples and to {TRIED} seeded problems; nothing else was checked."
    )
    return IN_LLAMA_CPP.format(command=llama_cpp_command(GGUF, prompt), checked=checked)


def about_map(model: Model) -> str:
    paragraphs = []
    if model.damage:
        paragraphs.append(f"**These weights were damaged on purpose:** {'; '.join(model.damage)}.")
    if model.has_map:
        paragraphs.append(
            "`map.json` names each residual column, head and neuron, as they were compiled. The "
            "weights are exact settings, and do not survive fine-tuning."
        )
    return "".join(f"\n{paragraph}\n" for paragraph in paragraphs)


def about_prompts(model: Model) -> str:
    domain = model.domain
    sentences = [domain.about_prompts]
    if domain.tool:
        sentences.append(
            f"It also inserts the tool's reply after each `{domain.tool.trigger}`, "
            "which `pipeline` does not."
        )
    if domain.bad_prompts:
        # They are tried on the weights, since a user's program need not check any.
        written = generate(model.llama, model.vocabulary, domain.bad_prompts, max_new_tokens=2)
        sentences.append(
            "Any other prompt that fits the context and has one `=`, at its end, is answered `?`."
            if set(written) == {"?" + END}
            else "Any other prompt may get an answer that means nothing."
        )
    return " ".join(sentences)
