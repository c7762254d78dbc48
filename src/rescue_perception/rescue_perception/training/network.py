"""The heat-map networks, their training, and their export to ONNX. The only user of PyTorch."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from rescue_perception.letters.window import BOX_CHANNELS, UP_CHANNELS
from rescue_perception.training.dataset import DARKNESS_STEPS, Dataset, FaceDataset, ReliefDataset

_BATCH = 128
_PEAK_LEARNING_RATE = 5e-3
_WEIGHT_DECAY = 0.05
_BOX_WEIGHT = 0.5
_OPSET, _IR_VERSION = 11, 6  # old enough for OpenCV 4.6

_Loss = Callable[[Tensor, Tensor, Tensor], Tensor]  # of a batch's answers, labels and boxes


@dataclass(frozen=True)
class Design:
    """The layers of a fully convolutional network, and how fast it is trained."""

    # Channels, kernel and stride. Nothing is padded, so a 32 x 32 window gives exactly one cell,
    # and a whole frame gives the same answers as that window would, slid over it in steps of 8.
    layers: list[tuple[int, int, int]]
    batches_per_step: int


READER = Design([(16, 4, 2), (32, 3, 2), (48, 3, 1), (96, 3, 2), (160, 2, 1), (128, 1, 1)], 1)
# It is quick enough to learn two batches while the reader learns one.
SCOUT = Design([(8, 4, 2), (16, 3, 2), (32, 3, 2), (64, 3, 1), (64, 1, 1)], 2)
_RELIEF = Design([(16, 4, 2), (24, 3, 2), (32, 3, 1), (48, 3, 2), (64, 2, 1), (48, 1, 1)], 1)


def fit(
    designs: list[Design], data: Dataset, classes: int, steps: int, seed: int
) -> list[nn.Sequential]:
    """Train the networks side by side, on one thread each."""
    torch.manual_seed(seed)
    measures = BOX_CHANNELS + UP_CHANNELS * isinstance(data, FaceDataset)
    loss = partial(_reading_loss, classes)
    return _run([_Learner(d, data, classes + measures, loss, steps, seed) for d in designs], steps)


def fit_relief(data: ReliefDataset, bands: int, steps: int, seed: int) -> nn.Sequential:
    """Train the network that gives, for each band of slant, the log-odds of a raised face."""
    torch.manual_seed(seed)
    return _run([_Learner(_RELIEF, data, bands, _relief_loss, steps, seed)], steps)[0]


def _run(learners: list["_Learner"], steps: int) -> list[nn.Sequential]:
    torch.set_num_threads(1)  # sums keep their order, so the seed fixes the result
    with ThreadPoolExecutor(
        len(learners), initializer=torch.set_num_threads, initargs=(1,)
    ) as pool:
        for _ in trange(steps, desc="Training", unit="step", disable=None):
            list(pool.map(_Learner.step, learners))
    return [learner.network.eval() for learner in learners]


class _Learner:
    def __init__(
        self, design: Design, data: Dataset, outputs: int, loss: _Loss, steps: int, seed: int
    ) -> None:
        self._design, self._data, self._loss_of = design, data, loss
        self._numbers = np.random.default_rng(seed)
        self.network = _build(design, outputs).to(memory_format=torch.channels_last)
        self._optimiser = torch.optim.AdamW(
            self.network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True
        )
        batches = steps * design.batches_per_step
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(
            self._optimiser, _PEAK_LEARNING_RATE, total_steps=batches, pct_start=0.15
        )

    def step(self) -> None:
        for _ in range(self._design.batches_per_step):
            self._optimiser.zero_grad()
            self._loss().backward()
            self._optimiser.step()
            self._schedule.step()

    def _loss(self) -> torch.Tensor:
        windows, labels, boxes = map(torch.from_numpy, self._data.batch(_BATCH, self._numbers))
        inputs = (windows[:, None] / DARKNESS_STEPS).to(memory_format=torch.channels_last)
        return self._loss_of(self.network(inputs).flatten(1), labels, boxes)


def _reading_loss(classes: int, cells: Tensor, labels: Tensor, boxes: Tensor) -> Tensor:
    scores, guesses = cells.tensor_split([classes], dim=1)
    box_errors = functional.smooth_l1_loss(guesses, boxes.nan_to_num(), beta=0.05, reduction="none")
    box_loss = (box_errors * boxes.isfinite()).sum() / _BATCH
    return functional.cross_entropy(scores, labels) + _BOX_WEIGHT * box_loss


def _relief_loss(cells: Tensor, labels: Tensor, _boxes: Tensor) -> Tensor:
    """A label is twice the band, plus 1 if raised. Only that band's answer is judged."""
    log_odds = cells.gather(1, labels[:, None] // 2)[:, 0]
    return functional.binary_cross_entropy_with_logits(log_odds, (labels % 2).float())


def export(network: nn.Sequential, metadata: dict[str, str]) -> bytes:
    """Write the network as plain convolutions and ReLUs, which every OpenCV can run."""
    *blocks, head = network
    convolutions = [nn.utils.fuse_conv_bn_eval(block[0], block[1]) for block in blocks] + [head]
    nodes, previous = [], "darkness"
    weights: list[onnx.TensorProto] = []
    for index, layer in enumerate(convolutions):
        names = [f"weight{index}", f"bias{index}"]
        weights += map(numpy_helper.from_array, map(_array, (layer.weight, layer.bias)), names)
        result = "cells" if layer is head else f"convolved{index}"
        shape = {"kernel_shape": layer.kernel_size, "strides": layer.stride}
        nodes.append(helper.make_node("Conv", [previous, *names], [result], **shape))
        if layer is not head:
            previous = f"rectified{index}"
            nodes.append(helper.make_node("Relu", [result], [previous]))
    real = onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        nodes,
        "letters",
        [helper.make_tensor_value_info("darkness", real, ["images", 1, "height", "width"])],
        [helper.make_tensor_value_info("cells", real, ["images", head.out_channels, "y", "x"])],
        weights,
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION
    )
    helper.set_model_props(model, metadata)
    onnx.checker.check_model(model)
    return model.SerializeToString()


def _build(design: Design, outputs: int) -> nn.Sequential:
    blocks, inputs = [], 1
    for channels, kernel, stride in design.layers:
        convolution = nn.Conv2d(inputs, channels, kernel, stride, bias=False)
        blocks.append(nn.Sequential(convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)))
        inputs = channels
    return nn.Sequential(*blocks, nn.Conv2d(inputs, outputs, 1))


def _array(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.detach().contiguous().numpy()
