import models
import pytest
import torch
from comparing import assert_matches, compiled

slow = pytest.mark.slow


@pytest.mark.parametrize(
    "make",
    [
        models.mlp,
        *(
            pytest.param(m, marks=slow)
            for m in (models.lenet, models.embedding, models.encoder_block)
        ),
    ],
)
def test_training_compiles_once_for_all_sizes(make, sources):
    model, example = make()
    run, counts = compiled(model, dynamic=True), set()
    for batch, length in ((3, 37), (7, 5), (20, 130)):
        x = example(batch, length)
        assert_matches(run, model, x.requires_grad_(x.is_floating_point()), rtol=1e-4, atol=5e-4)
        counts.add(len(set(sources)))
    assert len(counts) == 1 and sources


@slow
def test_the_encoder_block_in_inference():
    model, example = models.encoder_block()
    with torch.no_grad():
        run = compiled(model.eval(), dynamic=True)
        for sizes in ((3, 37), (2, 200)):
            assert_matches(run, model, example(*sizes), rtol=1e-4, atol=1e-5)


@slow
def test_the_masks_of_fused_layers():
    layer = torch.nn.TransformerEncoderLayer(16, 2, 8, batch_first=True, norm_first=True).eval()

    def masked(x, is_padding, is_later):
        attended = layer.self_attn(x, x, x, attn_mask=is_later)
        return layer(x, src_key_padding_mask=is_padding), layer(x, is_later), attended

    inputs = (
        torch.randn(2, 5, 16),
        torch.arange(5) > torch.tensor([[2], [4]]),
        torch.ones(5, 5).triu(1) > 0,
    )
    with torch.no_grad():
        assert_matches(compiled(masked, target="interpreter"), masked, *inputs)


@slow
@pytest.mark.parametrize("make", [models.resnet18, models.distilgpt2])
def test_inference_with_published_weights(make, sources):
    model, example = make()
    with torch.no_grad():
        run, counts = compiled(model, dynamic=None), set()
        for batch, length in ((2, 40), (3, 17)):
            x = example(batch, length)
            torch._dynamo.mark_dynamic(x, [0] if x.is_floating_point() else [0, 1])
            assert_matches(run, model, x, rtol=1e-4, atol=1e-3)
            counts.add(len(set(sources)))
    assert len(counts) == 1 and sources
