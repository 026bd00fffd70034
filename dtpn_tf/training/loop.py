"""The training loop: any devices, mixed precision, TensorBoard, checkpoints and resume."""

import dataclasses
import logging
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from dtpn_tf.backbones.precision import device_policy, precision
from dtpn_tf.errors import InputError
from dtpn_tf.features.pipeline import Batch, batch_dataset
from dtpn_tf.features.writing import tensorflow_writing
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import upload_folder
from dtpn_tf.training.cluster import all_agree, is_chief, local_strategy, losing_workers
from dtpn_tf.training.state import load_checkpoint, save_checkpoint

CHECKPOINT_NAME = "checkpoint.safetensors"
WARM_UP_SHARE = 0.05
# Scores as fractions, and (height, width, 3) uint8 pictures, by name.
Monitored = Mapping[str, float | np.ndarray]

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Task:
    """What to train.

    Attributes:
        batch_at: the whole batch of a step, for all devices together.
        losses: runs the network on a part of a batch, and gives named losses. The parts' losses
            must add up to the batch's, so normalisers come in the batch as weights.
        period: steps between reports and checkpoints.
    """

    build_network: Callable[[], keras.Model]
    build_optimizer: Callable[[], keras.Optimizer]
    batch_at: Callable[[int], Batch]
    losses: Callable[[keras.Model, Mapping[str, Any]], dict[str, Any]]
    steps: int
    period: int


def warm_up_and_decay(peak: float, steps: int) -> Any:
    """A learning rate that rises to `peak`, and falls to nothing along a cosine."""
    warm_up = math.ceil(WARM_UP_SHARE * steps)
    return keras.optimizers.schedules.CosineDecay(
        peak / warm_up, max(steps - warm_up, 1), warmup_target=peak, warmup_steps=warm_up
    )


@losing_workers()
def fit(
    task: Task,
    folder: Path,
    seed: int,
    monitor: Callable[[keras.Model], Monitored],
    strategy: tf.distribute.Strategy | None = None,
    policy: str | None = None,
) -> keras.Model:
    """Trains to the last step, going on from the checkpoint in `folder` if there is one."""
    strategy, policy = strategy or local_strategy(), policy or device_policy()
    keras.utils.set_random_seed(seed)
    with strategy.scope(), precision(policy):
        network, inner = task.build_network(), task.build_optimizer()
        optimizer = inner if policy == "float32" else keras.optimizers.LossScaleOptimizer(inner)
        optimizer.build(network.trainable_variables)
        # The optimizer's own count leaves out the steps that loss scaling skips.
        done = keras.Variable(0, dtype="int64", trainable=False)
    checkpoint, state = folder / CHECKPOINT_NAME, [done, *optimizer.variables]
    if checkpoint.exists():
        load_checkpoint(checkpoint, network, state)
        log.info("Going on from step %d of %d.", done.numpy(), task.steps)
    first = int(done.numpy())
    if not all_agree(strategy, first):
        raise InputError(f"{folder}: is not the same on all workers. They must share one folder.")
    if first == task.steps:
        return network

    train_step = _make_step(task, network, optimizer, strategy)
    dataset = batch_dataset(task.batch_at, first, task.steps)
    batches = iter(strategy.experimental_distribute_dataset(dataset))
    chief, logs = is_chief(strategy), folder / "logs"
    writer = tf.summary.create_noop_writer()
    if chief:
        with tensorflow_writing(logs):
            writer = tf.summary.create_file_writer(str(logs))
    history: list[dict[str, float]] = []
    with progress_bar(task.steps, "Training", first) as bar, writer.as_default():
        for step in range(first + 1, task.steps + 1):
            if not history:
                rate = float(inner.learning_rate)
            history.append({name: float(loss) for name, loss in train_step(batches).items()})
            if not math.isfinite(sum(history[-1].values())):
                raise InputError(f"{folder}: the loss became NaN or infinite at step {step}.")
            if step == first + 1:
                # Tracing takes as long as a hundred steps, and would mislead the time left.
                bar.unpause()
            bar.update()
            if step % task.period and step < task.steps:
                continue
            if chief:
                scores = monitor(network)
                with tensorflow_writing(logs):
                    _report(step, task.steps, history, rate, scores)
                    writer.flush()
                upload_folder(logs)
                done.assign(step)
                save_checkpoint(checkpoint, network, state)
            history.clear()
    writer.close()
    return network


def _make_step(
    task: Task, network: keras.Model, optimizer: keras.Optimizer, strategy: tf.distribute.Strategy
) -> Callable[[Any], dict[str, tf.Tensor]]:
    def on_replica(batch: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        with tf.GradientTape() as tape:
            losses = task.losses(network, batch)
            scaled = optimizer.scale_loss(tf.add_n(list(losses.values())))
        variables = network.trainable_variables
        optimizer.apply(tape.gradient(scaled, variables), variables)
        return losses

    @tf.function(autograph=False)
    def step(batches: Any) -> dict[str, tf.Tensor]:
        losses = strategy.run(on_replica, (next(batches),))
        return {name: strategy.reduce("sum", loss, axis=None) for name, loss in losses.items()}

    return step


def _report(
    step: int, steps: int, history: list[dict[str, float]], rate: float, monitored: Monitored
) -> None:
    losses = {name: sum(row[name] for row in history) / len(history) for name in history[0]}
    total = sum(losses.values())
    for name, value in {**losses, "total": total}.items():
        tf.summary.scalar(f"loss/{name}", value, step)
    tf.summary.scalar("learning_rate", rate, step)
    shown = ""
    for name, seen in monitored.items():
        if isinstance(seen, np.ndarray):
            tf.summary.image(f"timelines/{name}", seen[None], step)
        else:
            tf.summary.scalar(f"validation/{name}", seen, step)
            shown += f", {name} {100 * seen:.1f}"
    log.info("Step %d of %d: loss %.3f%s", step, steps, total, shown)
