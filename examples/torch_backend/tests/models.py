"""Each gives a model, and a function from a batch size and a length to its input."""

import torch
from torch import nn


class Mlp(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, 10)

    def forward(self, x):
        return self.fc2(self.fc1(x).relu())


class Bag(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.words, self.head = nn.Embedding(8 * width, width), nn.Linear(width, 5)

    def forward(self, tokens):
        return self.head(self.words(tokens).mean(1)).log_softmax(-1)


def mlp(width=24):
    return Mlp(width), lambda batch, _: torch.randn(batch, width)


def lenet():
    model = nn.Sequential(
        *(nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
        *(nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)),
    )
    return model, lambda batch, _: torch.randn(batch, 1, 28, 28)


def embedding(width=6):
    return Bag(width), lambda batch, length: torch.randint(8 * width, (batch, length))


def encoder_block(width=32, heads=4):
    model = nn.TransformerEncoderLayer(width, heads, 4 * width, 0, "gelu", batch_first=True)
    return model, lambda batch, length: torch.randn(batch, length, width)


def resnet18():
    import timm

    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    return model, lambda batch, _: torch.randn(batch, 3, 224, 224)


class Logits(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, tokens):
        return self.model(tokens, use_cache=False).logits


def distilgpt2():
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    return Logits(model).eval(), lambda batch, length: torch.randint(50_257, (batch, length))
