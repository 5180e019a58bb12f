import pytest
import torch
from transformers import LlamaForCausalLM

from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.runtime.model import Model, llama_config
from explorer.vocabulary import PAD_ID, Vocabulary


@pytest.fixture(scope="session")
def learner():
    """A one-digit model stopped halfway, so that it gets some answers right and some wrong."""
    vocabulary, domain = Vocabulary(tuple("0123456789+-*=")), ArithmeticDomain(1)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = llama_config(
        vocabulary, num_hidden_layers=1, initializer_range=0.1, tie_word_embeddings=True, **sizes
    )
    torch.manual_seed(0)
    llama = LlamaForCausalLM(config)
    rows = [vocabulary.encode_prompt(q.prompt + q.draft) for q in domain.every()]
    tokens = torch.tensor([row + [PAD_ID] * (8 - len(row)) for row in rows])
    labels = tokens.masked_fill((tokens == PAD_ID) | (torch.arange(8) < 5), -100)
    optimizer = torch.optim.Adam(llama.parameters(), lr=0.01)
    for _ in range(70):
        optimizer.zero_grad()
        llama(input_ids=tokens, labels=labels).loss.backward()
        optimizer.step()
    return Model("learner", llama.eval(), vocabulary, domain, max_new_tokens=3)
