"""Segment Anything 2.1, with its smallest encoder."""

from functools import partial
from typing import Any, Protocol

import numpy as np

from bownership.arrays import Array
from bownership.backbones.base import Backbone
from bownership.backbones.runtime import Checkpoint, half_precision
from bownership.core.features import Features

OUTSIDE, INSIDE, TOP_LEFT, BOTTOM_RIGHT = range(4)  # the kinds of point. The last two make a box
_PROMPTS_AT_ONCE = 8


class Decoder(Protocol):
    def __call__(
        self, points: Array, kinds: Array, is_ambiguous: bool = True
    ) -> tuple[Array, Array]:
        """A prompt that is not ambiguous gets one guess."""


class Sam2Tiny(Backbone):
    name = "sam2.1-hiera-tiny"
    checkpoint = Checkpoint(
        "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5", "Sam2Model", 156
    )
    # 960 x 640 pixels' worth. More costs much, and finds no more edges.
    layers, width, finer, patch_pixels, patches = (4,), 768, (96, 192, 384), 32, 600

    def fits(self, config: Any) -> bool:
        encoder = config.vision_config.backbone_config
        return list(encoder.blocks_per_stage) == [1, 2, 7, 2] and encoder.hidden_size == 96

    def run(self, network: Any, pixels: Any) -> list[Any]:
        with half_precision(network.device):
            return list(network.vision_encoder.backbone(pixels).intermediate_hidden_states)

    def masks(self, features: Features, points: Array) -> tuple[Array, Array]:
        """SAM's three guesses at the object under each of the (N, 2) points."""
        return self.decoder(features)(points[:, None], np.full((len(points), 1), INSIDE))

    def decoder(self, features: Features) -> Decoder:
        """For one photo. It takes N prompts as (N, K, 2) points and their (N, K) kinds.

        The points are x and y as shares of the photo's size. It returns (N, 3, rows, columns)
        log-odds on the finest grid, and (N, 3) SAM's own estimate of each mask's IoU.
        """
        network = self.network()
        import torch

        def on_device(values: Array) -> Any:
            return torch.from_numpy(np.array(values, np.float32)).to(network.device)

        decoder, prompter = network.mask_decoder, network.prompt_encoder
        with torch.no_grad():
            # Positions are encoded as shares, so SAM's square grid can be any shape.
            rows, columns, _ = features.finer[-1].shape
            cells = (np.indices((rows, columns))[::-1].transpose(1, 2, 0) + 0.5) / (columns, rows)
            places = network.shared_image_embedding(on_device(cells)).permute(2, 0, 1)[None]
            with half_precision(network.device):
                stages = [on_device(grid)[None] for grid in (*features.finer, features.grid)]
                *_, coarse, middle, fine = network.vision_encoder.neck(stages)[0]
                decode = partial(
                    decoder,
                    image_embeddings=coarse + network.no_memory_embedding.reshape(1, -1, 1, 1),
                    image_positional_embeddings=places,
                    dense_prompt_embeddings=prompter.no_mask_embed.weight.reshape(1, -1, 1, 1),
                    high_resolution_features=[decoder.conv_s0(fine), decoder.conv_s1(middle)],
                )

        def guesses(points: Array, kinds: Array, is_ambiguous: bool = True) -> tuple[Array, Array]:
            with torch.no_grad():
                clicks = on_device(points * prompter.input_image_size - 0.5)[None]
                prompts, _ = prompter(clicks, on_device(kinds)[None].int(), None, None)
                with half_precision(network.device):
                    parts = [
                        decode(sparse_prompt_embeddings=each, multimask_output=is_ambiguous)
                        for each in prompts.split(_PROMPTS_AT_ONCE, 1)
                    ]
            masks, quality = (
                torch.cat([part[n][0] for part in parts]).float().cpu().numpy() for n in (0, 1)
            )
            return masks, quality

        return guesses
