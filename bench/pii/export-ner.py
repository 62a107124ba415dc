"""Converts a token-classification model to the ONNX folder that @huggingface/transformers loads.

Needs torch, transformers and onnx. Usage: python export-ner.py dslim/bert-base-NER FOLDER
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

name, folder = sys.argv[1], Path(sys.argv[2])
(folder / "onnx").mkdir(parents=True, exist_ok=True)
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForTokenClassification.from_pretrained(name, attn_implementation="eager").eval()
tokenizer.save_pretrained(folder)
model.config.save_pretrained(folder)

inputs = ["input_ids", "attention_mask", "token_type_ids"]
sample = tokenizer("Ann lives in Oslo.", return_tensors="pt")
torch.onnx.export(
    model,
    tuple(sample[key] for key in inputs),
    str(folder / "onnx" / "model.onnx"),
    input_names=inputs,
    output_names=["logits"],
    dynamic_axes={key: {0: "batch", 1: "tokens"} for key in [*inputs, "logits"]},
    dynamo=False,
)
