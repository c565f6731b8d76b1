"""Soft actor-critic (Haarnoja et al. 2018) for one action, with twin critics and a tuned temperature."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from networks import Adam, Network

from grader.labs import Trial

HIDDEN = [64, 64]
RATE = 3e-3
GAMMA, TAU = 0.99, 0.005
LOG_STD_RANGE = (-5, 2)


class Sample(NamedTuple):
    """Actions tanh(mean + deviation), and what their gradients need."""

    actions: np.ndarray
    log_pi: np.ndarray
    deviations: np.ndarray
    std_is_free: np.ndarray


class SAC:
    def __init__(self, trial: Trial, inputs: int, rng: np.random.Generator) -> None:
        self._targets_code = trial.solution("sac-targets")
        self._temperature_loss = trial.solution("sac-temperature").temperature_loss
        self._rng = rng
        self.actor = Network([inputs, *HIDDEN, 2], rng)
        self.critics = [Network([inputs + 1, *HIDDEN, 1], rng) for _ in range(2)]
        self._targets = [Network([inputs + 1, *HIDDEN, 1], rng) for _ in range(2)]
        self._move_targets(1.0)
        self._log_alpha = np.zeros(1)
        self._actor_optimizer = Adam(self.actor.weights, RATE)
        self._critic_optimizers = [Adam(critic.weights, RATE) for critic in self.critics]
        self._alpha_optimizer = Adam(self._log_alpha, RATE)

    @property
    def alpha(self) -> float:
        return float(np.exp(self._log_alpha[0]))

    def act(self, seen: np.ndarray) -> np.ndarray:
        return np.asarray(np.tanh(self.actor(seen)[:, :1]))

    def explore(self, seen: np.ndarray) -> np.ndarray:
        return self.sample(seen).actions[:, None]

    def sample(self, seen: np.ndarray) -> Sample:
        means, unclipped = self.actor(seen).T
        log_stds = np.clip(unclipped, *LOG_STD_RANGE)
        noise = self._rng.standard_normal(len(seen))
        deviations = np.exp(log_stds) * noise
        unsquashed = means + deviations
        log_slopes = 2 * (np.log(2) - np.logaddexp(unsquashed, -unsquashed))  # log(1 − tanh²), stably.
        log_pi = -(noise**2 + np.log(2 * np.pi)) / 2 - log_stds - log_slopes
        return Sample(np.tanh(unsquashed), log_pi, deviations, log_stds == unclipped)

    def update(
        self, batch: list[np.ndarray], loss_gradient: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """One step for each part. Returns the size of each transition's TD error, the larger of the two."""
        seen, actions, rewards, after = batch
        following = self.sample(after)
        q1, q2 = (target(np.column_stack([after, following.actions]))[:, 0] for target in self._targets)
        never = np.zeros(len(seen), bool)  # An episode is cut off, but the pendulum has no last state.
        y = self._targets_code.soft_q_target(rewards, never, q1, q2, following.log_pi, GAMMA, self.alpha)

        sizes = np.zeros(len(seen))
        for critic, optimizer in zip(self.critics, self._critic_optimizers, strict=True):
            td_errors = critic(np.hstack([seen, actions]))[:, 0] - y
            optimizer.step(critic.weight_gradient(loss_gradient(td_errors)[:, None] / len(seen)))
            sizes = np.maximum(sizes, np.abs(td_errors))

        chosen = self.sample(seen)
        self._actor_optimizer.step(self.actor_gradient(seen, chosen))
        # This loss is proportional to α, so its derivative by log α is its own value.
        by_log_alpha = self._temperature_loss(float(self._log_alpha[0]), chosen.log_pi, 1)
        self._alpha_optimizer.step(np.array([by_log_alpha]))
        self._move_targets(TAU)
        return sizes

    def actor_gradient(self, seen: np.ndarray, chosen: Sample) -> np.ndarray:
        """Back-propagate through the lower critic and the sample, which must be the actor's latest."""
        inputs = np.column_stack([seen, chosen.actions])
        q1, q2 = (critic(inputs) for critic in self.critics)
        first, second = self.critics
        slopes = (first.input_gradient(q1 <= q2) + second.input_gradient(q1 > q2))[:, -1]
        by_mean = 2 * self.alpha * chosen.actions - slopes * (1 - chosen.actions**2)
        by_log_std = (by_mean * chosen.deviations - self.alpha) * chosen.std_is_free
        return self.actor.weight_gradient(np.column_stack([by_mean, by_log_std]) / len(seen))

    def _move_targets(self, tau: float) -> None:
        old, online = ([net.weights.astype(float) for net in nets] for nets in (self._targets, self.critics))
        for target, moved in zip(
            self._targets, self._targets_code.polyak_update(old, online, tau), strict=True
        ):
            target.weights[:] = moved
