"""`model.gguf`, which llama.cpp runs with its default settings."""

from pathlib import Path
from typing import Any

import gguf
import torch

from explorer.runtime.half_cache import fitted
from explorer.runtime.model import Model
from explorer.vocabulary import CONTROL_TOKENS, END_ID, PAD_ID, START_ID, UNKNOWN_ID, Vocabulary

SHARPEN = 1024  # llama.cpp samples by default, so the logits are made to leave it no choice


def write_gguf(model: Model, file: Path) -> None:
    llama = fitted(model)
    config: Any = llama.config
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_name(model.name)
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(config.head_dim)
    writer.add_value_length(config.head_dim)
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_sampling_top_k(1)
    foreign = _add_tokenizer(writer, model.vocabulary)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in llama.state_dict().items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # A rotary pair is half a head apart in transformers, and side by side in llama.cpp.
            halves = weight.unflatten(0, (-1, 2, config.head_dim // 2))
            weight = halves.transpose(1, 2).flatten(0, 2)
        elif name.endswith(("embed_tokens.weight", "lm_head.weight")):
            weight = torch.cat([weight, weight[UNKNOWN_ID].expand(foreign, -1)])
            weight = weight * SHARPEN if name.startswith("lm_head") else weight
        writer.add_tensor(str(names.get_name(name, [".weight"])), weight.contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, vocabulary: Vocabulary) -> int:
    """Returns how many tokens it adds to the vocabulary, each of which must read as `<unk>`.

    llama.cpp drops a byte that has no token. That skips spaces, but would make 1.5 into 15.
    """
    spelling = gguf.bytes_to_unicode()
    tokens = dict.fromkeys(CONTROL_TOKENS, gguf.TokenType.CONTROL)
    for symbol in vocabulary.symbols:
        if len(symbol.encode()) == 1:
            tokens[spelling[ord(symbol)]] = gguf.TokenType.NORMAL
        else:
            tokens[symbol] = gguf.TokenType.USER_DEFINED  # which is matched whole, as it is
    for byte, token in spelling.items():
        if not bytes([byte]).isspace():
            tokens.setdefault(token, gguf.TokenType.NORMAL)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("default")
    writer.add_token_list(list(tokens))
    writer.add_token_types(list(tokens.values()))
    writer.add_token_merges(["<pad> <pad>"])  # it insists on one; this one never applies
    writer.add_pad_token_id(PAD_ID)
    writer.add_bos_token_id(START_ID)
    writer.add_eos_token_id(END_ID)
    writer.add_unk_token_id(UNKNOWN_ID)
    writer.add_add_bos_token(True)
    return len(tokens) - len(vocabulary)
