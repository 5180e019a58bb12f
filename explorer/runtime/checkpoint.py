"""Any model as a folder that plain `transformers` runs, and back again."""

import copy
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import GenerationConfig, LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from explorer import vocabulary as tokens
from explorer.refusal import Refusal
from explorer.runtime.checkpoint_files import GGUF, MAP, require_onnx, staged_checkpoint
from explorer.runtime.compiled import assemble
from explorer.runtime.folders import read_whole
from explorer.runtime.manifest import (
    CONFIG,
    MANIFEST,
    WEIGHTS,
    Manifest,
    check_folder,
    damage_in,
    read_json,
)
from explorer.runtime.model import Model
from explorer.runtime.model_card import model_card
from explorer.runtime.model_map import read_map, write_map
from explorer.vocabulary import Vocabulary


def save(
    model: Model,
    folder: Path | str,
    *,
    force: bool = False,
    float16: bool = False,
    onnx: bool = False,
    gguf: bool = False,
) -> list[str]:
    """Write the checkpoint, and return its files' names. Other files in the folder stay."""
    with staged_checkpoint(Path(folder), force) as new:
        return write(model, new, float16=float16, onnx=onnx, gguf=gguf)


def write(
    model: Model, new: Path, *, float16: bool = False, onnx: bool = False, gguf: bool = False
) -> list[str]:
    """Fill an empty staging folder, and return its files' names."""
    if gguf:
        from explorer.runtime.gguf_export import write_gguf

        write_gguf(model, new / GGUF)
    stored = weights(model.llama, "float16" if float16 else model.precision)
    save_file(stored, new / WEIGHTS, metadata={"format": "pt"})
    if model.has_map:
        write_map(new, model.map, model.damage, checksum(stored))
    config = copy.deepcopy(model.llama.config)
    config.architectures, config.use_cache = [LlamaForCausalLM.__name__], True
    config.save_pretrained(new)
    generation_config(model).save_pretrained(new)
    tokenizer(model.vocabulary).save_pretrained(new)
    adapt_to_transformers_4(new)
    described = model.name, model.vocabulary, model.domain, model.max_new_tokens
    Manifest(*described, model.precision).write(new)
    (new / "README.md").write_text(model_card(model, gguf), encoding="utf-8")
    (new / WEIGHTS).chmod((new / MANIFEST).stat().st_mode)  # safetensors makes it private
    if onnx:
        require_onnx()
        from explorer.runtime.onnx_export import write_onnx

        write_onnx(model, new)
    return sorted(path.name for path in new.iterdir())


def adapt_to_transformers_4(folder: Path) -> None:
    """Say again, where version 4 looks, what version 5 has written. Both read the result."""

    def add(name: str, **settings: Any) -> None:
        text = json.dumps(read_json(folder / name) | settings, indent=2, sort_keys=True)
        (folder / name).write_text(text + "\n", encoding="utf-8")

    decoding = read_json(folder / "generation_config.json")
    add(
        CONFIG,
        rope_theta=float(read_json(folder / CONFIG)["rope_parameters"]["rope_theta"]),
        # Its pipeline samples up to 256 tokens, whatever the generation config says.
        task_specific_params={
            "text-generation": {key: decoding[key] for key in ("do_sample", "max_new_tokens")}
        },
    )
    add("tokenizer_config.json", tokenizer_class="PreTrainedTokenizerFast")


def load(folder: Path | str) -> Model:
    """The model in a folder, in the format that it was made for."""
    return read_whole(Path(folder), _read)


def _read(folder: Path) -> Model:
    manifest, _ = check_folder(folder)
    settings = read_json(folder / CONFIG)
    # A config may name an attention kernel to download and run, which is never wanted here.
    settings.pop("_attn_implementation", None)
    settings.update(dtype=manifest.precision, attn_implementation="sdpa")
    dtype = getattr(torch, manifest.precision)
    stored = {
        name: weight.to(dtype, copy=True)  # so that the file may be replaced
        for name, weight in load_file(folder / WEIGHTS).items()
    }
    try:
        llama = assemble(LlamaConfig(**settings), stored)
    except Exception as error:  # transformers has no one class for a bad setting
        raise damage_in(folder / CONFIG, "transformers rejects its settings") from error
    if "lm_head.weight" not in stored:  # it is tied
        llama.lm_head.weight = llama.model.embed_tokens.weight
    names, damage = read_map(folder, checksum(stored)) if (folder / MAP).exists() else (None, ())
    model = Model(
        *(manifest.name, llama, manifest.vocabulary, manifest.domain, manifest.max_new_tokens),
        stored_map=names,
        damage=damage,
    )
    llama.generation_config = generation_config(model)
    return model


def weights(llama: LlamaForCausalLM, precision: str) -> dict[str, torch.Tensor]:
    dtype = getattr(torch, precision)
    stored = {n: w.detach().to("cpu", dtype).contiguous() for n, w in llama.named_parameters()}
    if dtype == torch.float16 and not all(weight.isfinite().all() for weight in stored.values()):
        raise Refusal(
            "These weights are too large for float16; leave out --float16, or compile for it "
            "with --precision float16."
        )
    return stored


def checksum(stored: Mapping[str, torch.Tensor]) -> str:
    """Of the numbers, so that it outlasts saving them again with another library."""
    total = 0
    for name in sorted(stored):
        total = zlib.crc32(stored[name].float().numpy().data, total)
    return f"{total:08x}"


def generation_config(model: Model) -> GenerationConfig:
    return GenerationConfig(
        do_sample=False,
        max_new_tokens=model.max_new_tokens,
        pad_token_id=tokens.PAD_ID,
        bos_token_id=tokens.START_ID,
        eos_token_id=tokens.END_ID,
    )


def tokenizer(vocabulary: Vocabulary) -> PreTrainedTokenizerFast:
    """Splits text as `vocabulary` does, except that control tokens cannot be typed."""
    long_symbols = sorted((s for s in vocabulary.symbols if len(s) > 1), key=len, reverse=True)
    # Python counts the four separator controls as spaces, and this regex engine does not.
    character = r"[\s\S]" if " " in vocabulary.symbols else r"[^\s\x1c-\x1f]"
    one_token = Regex("|".join([*map(re.escape, long_symbols), character]))
    backend = Tokenizer(models.WordLevel(vocabulary.ids, unk_token=tokens.UNKNOWN))
    backend.pre_tokenizer = pre_tokenizers.Split(one_token, behavior="removed", invert=True)
    backend.post_processor = processors.TemplateProcessing(
        single=f"{tokens.START} $A", special_tokens=[(tokens.START, tokens.START_ID)]
    )
    backend.decoder = decoders.Fuse()
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token=tokens.PAD,
        bos_token=tokens.START,
        eos_token=tokens.END,
        unk_token=tokens.UNKNOWN,
        padding_side="left",
        split_special_tokens=True,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
    )
