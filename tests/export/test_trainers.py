"""The exports in real `datasets` and TRL, with a tiny new model and a template that has no tags."""

import json
import math

import pytest

from scripted_team import LIGHTS_FROM_AFAR, RIGHT, UNREADABLE
from worldgen.api.export import export_runs

datasets = pytest.importorskip("datasets", reason="needs the train extra")

PLAIN = (
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}<assistant>{% endif %}"
)
TAGGED = PLAIN.replace(
    "{{ m.content }}<end>",
    "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}<end>{% endgeneration %}"
    "{% else %}{{ m.content }}<end>{% endif %}",
)
MISTAKES = ["take sofa 9", "inventory", UNREADABLE, LIGHTS_FROM_AFAR]


@pytest.fixture
def load(repaired, blundered, tmp_path, monkeypatch):
    # Both libraries would report their use online.
    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)

    def exported(**options):
        card = export_runs([repaired, blundered], tmp_path / "rows.jsonl", **options)
        [path] = card.files
        loaded = datasets.load_dataset("json", data_files=str(path), split="train", cache_dir=str(tmp_path))
        assert loaded.to_list() == [json.loads(line) for line in path.read_text().splitlines()]
        return loaded

    return exported


def tiny(dataset, template):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed

    pieces = ByteLevelBPETokenizer()
    special = ["<end>", "<pad>", "<system>", "<user>", "<assistant>"]
    pieces.train_from_iterator(map(str, dataset), vocab_size=800, special_tokens=special, show_progress=False)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, eos_token="<end>", pad_token="<pad>", chat_template=template
    )
    set_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    return LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)), tokenizer


def settings(folder):
    return {
        "output_dir": str(folder),
        "max_steps": 3,
        "per_device_train_batch_size": 2,
        "learning_rate": 0.01,
        "max_length": None,
        "use_cpu": True,
        "bf16": False,
        "gradient_checkpointing": False,
        "save_strategy": "no",
        "report_to": "none",
    }


def trained_on(dataset, template, folder, **options):
    """Trains a few steps, and gives the text of each row that carries loss."""
    trl = pytest.importorskip("trl", reason="needs the train extra")
    model, tokenizer = tiny(dataset, template)
    before = model.lm_head.weight.clone()
    config = trl.SFTConfig(**settings(folder), **options)
    trainer = trl.SFTTrainer(model, config, train_dataset=dataset, processing_class=tokenizer)
    assert 0 < trainer.train().training_loss < math.inf
    assert not before.equal(model.lm_head.weight)
    labels = (trainer.data_collator([row])["labels"] for row in trainer.train_dataset)
    return [tokenizer.decode(row[row != -100]) for row in labels]


def said(messages):
    return "".join(f"{message['content']}<end>" for message in messages if message["role"] == "assistant")


@pytest.mark.parametrize("format", ["messages", "prompt-completion", "sharegpt"])
@pytest.mark.parametrize("view", [None, "repair", "policy", "corrections", "dynamics", "preference"])
def test_every_view_loads(load, view, format):
    assert len(load(view=view, format=format))


def test_prompt_completion_puts_loss_on_the_labels_alone(load, tmp_path):
    dataset = load(format="prompt-completion")
    learned = trained_on(dataset, PLAIN, tmp_path)
    assert learned == [said(row["completion"]) for row in dataset]
    assert learned[0] == f"```pddl\n{RIGHT}```<end>"
    assert not any(mistake in row for mistake in MISTAKES for row in learned)


def test_the_default_format_keeps_loss_off_mistakes_with_no_tags_and_no_options(load, tmp_path):
    dataset = load()
    learned = trained_on(dataset, PLAIN, tmp_path)
    assert learned[0] == f"```pddl\n{RIGHT}```<end>"
    assert all(row.endswith(said(dataset[at]["messages"][-1:])) for at, row in enumerate(learned))
    assert not any(mistake in row for mistake in MISTAKES for row in learned)
    shown = "".join(message["content"] for row in dataset for message in row["prompt"])
    assert all(mistake in shown for mistake in MISTAKES)


def test_with_tags_the_messages_column_puts_loss_on_every_label_and_nothing_else(load, tmp_path):
    dataset = load().select_columns("messages")
    learned = trained_on(dataset, TAGGED, tmp_path, assistant_only_loss=True)
    assert learned == [said(row["messages"]) for row in dataset]
    assert not any(mistake in row for mistake in MISTAKES for row in learned)


def test_preferences_train_with_dpo(load, tmp_path):
    trl = pytest.importorskip("trl", reason="needs the train extra")
    dataset = load(view="preference")
    (model, tokenizer), (reference, _) = tiny(dataset, PLAIN), tiny(dataset, PLAIN)
    config = trl.DPOConfig(**settings(tmp_path))
    trainer = trl.DPOTrainer(model, reference, config, train_dataset=dataset, processing_class=tokenizer)
    assert trainer.train().training_loss < math.log(2)  # where it starts
    assert tokenizer.decode(trainer.train_dataset[0]["chosen_ids"]) == f"```pddl\n{RIGHT}```<end>"
