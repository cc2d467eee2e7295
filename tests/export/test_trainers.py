"""The exports in real `datasets` and TRL, with a tiny new model and a template that has no tags."""

import json
import math
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from scripted_team import LIGHTS_FROM_AFAR, RIGHT, UNREADABLE
from tiny_model import PLAIN, tiny
from worldgen.api.export import export_runs

datasets = pytest.importorskip("datasets", reason="needs the train extra")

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


@pytest.fixture
def recipe(load, tmp_path):
    """docs/tune.py, with its arguments for a tiny model."""
    pytest.importorskip("trl", reason="needs the train extra")
    dataset = load(format="prompt-completion")
    for part in tiny(dataset, PLAIN):
        part.save_pretrained(tmp_path / "tiny")
    script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "docs" / "tune.py")))
    return script, dataset, [str(tmp_path / "rows.jsonl"), "--model", str(tmp_path / "tiny")]


def test_the_recipe_puts_loss_on_all_of_each_label_and_on_nothing_else(recipe, tmp_path):
    script, dataset, arguments = recipe
    trainer = script.make_trainer(script.parse_arguments([*arguments, str(tmp_path / "tuned")]))
    learned = [
        trainer.processing_class.decode([token for _, token in tree.labels]) for tree in trainer.train_dataset
    ]
    assert Counter("".join(learned).split("<end>")) == Counter(
        "".join(said(row["completion"]) for row in dataset).split("<end>")
    )
    assert max(len(tree.nodes) for tree in trainer.train_dataset) > 1024  # where TRL would cut it
    assert len(learned) < len(dataset) / 2


def test_the_loss_on_a_tree_is_that_of_its_rows(recipe):
    script, dataset, _ = recipe
    model = tiny(dataset, PLAIN)[0]
    for weight in model.parameters():
        weight.data *= 20  # so that it matters what each token sees, and where it stands
    rows = [
        {"input_ids": [5, 6, 7, 8], "labels": [-100, -100, 7, 8]},
        {"input_ids": [5, 6, 9, 9, 10, 11], "labels": [-100, -100, -100, -100, 10, 11]},
        {"input_ids": [5, 6, 9, 9, 12, 13, 14, 15], "labels": [*[-100] * 6, 14, 15]},
    ]
    losses = [
        model(**{name: script.torch.tensor([ids]) for name, ids in row.items()}).loss.item() for row in rows
    ]
    (tree,) = script.prefix_trees(rows)
    loss = script.TreeTrainer.compute_loss(None, model, script.as_inputs([tree]))
    assert (len(tree.nodes), loss.item()) == (12, pytest.approx(sum(losses) / 3, rel=1e-4))


def test_the_recipe_keeps_to_its_budget(recipe, tmp_path):
    script, _, arguments = recipe
    arguments += [str(tmp_path / "tuned"), "--tokens"]
    trees = script.make_trainer(script.parse_arguments([*arguments, "3000"])).train_dataset
    assert 0 < sum(len(tree.nodes) for tree in trees) <= 3000
    with pytest.raises(SystemExit, match="raise --tokens"):
        script.make_trainer(script.parse_arguments([*arguments, "5"]))


def test_the_recipe_goes_on_after_a_stop_to_the_same_weights(recipe, tmp_path, monkeypatch):
    script, _, arguments = recipe
    script.main([*arguments, str(tmp_path / "whole")])
    step, taken = script.SFTTrainer.training_step, []

    def stopping(trainer, *inputs, **options):
        taken.append(trainer.state.global_step)
        if len(taken) == 4:
            raise KeyboardInterrupt
        return step(trainer, *inputs, **options)

    monkeypatch.setattr(script.SFTTrainer, "training_step", stopping)
    arguments += [str(tmp_path / "stopped"), "--save-steps", "2"]
    with pytest.raises(KeyboardInterrupt):
        script.main(arguments)
    (tmp_path / "stopped" / "checkpoints" / "checkpoint-4").mkdir()  # one that the stop tore
    script.main(arguments)
    assert taken[:6] == [0, 1, 2, 3, 2, 3]
    whole, stopped = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("whole", "stopped"))
    assert whole == stopped


def test_the_card_gives_a_length_at_which_no_row_is_cut(load, repaired, tmp_path):
    dataset = load()
    card = export_runs(repaired, tmp_path / "repair.jsonl")
    tokenizer = tiny(dataset, PLAIN)[1]
    tokens = tokenizer.apply_chat_template(dataset[0]["prompt"] + dataset[0]["completion"])["input_ids"]
    assert 1024 < len(tokens) <= card.tokens_needed < 2 * card.longest_row
    assert f"max_length={card.tokens_needed}" in card.path.read_text()
