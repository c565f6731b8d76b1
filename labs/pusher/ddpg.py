"""DDPG (Lillicrap et al. 2016) for the pusher."""

import numpy as np
from networks import Adam, Network

HIDDEN = [64, 64, 64]
GAMMA = 0.98
CRITIC_RATE = 1e-3
VALUE_SCALE = 10
"""The critic predicts Q over this, to keep its outputs near the size that they start at."""
SATURATION_PENALTY = 0.01
"""Pulls the actor away from where tanh is flat, and no gradient gets through."""
NOISE, RANDOM_SHARE = 0.2, 0.3


class DDPG:
    def __init__(self, inputs: int, actor_rate: float, rng: np.random.Generator) -> None:
        self._actor, self._target_actor = (Network([inputs, *HIDDEN, 2], rng) for _ in range(2))
        self._critic, self._target_critic = (Network([inputs + 2, *HIDDEN, 1], rng) for _ in range(2))
        self._actor_optimizer = Adam(self._actor.weights, actor_rate)
        self._critic_optimizer = Adam(self._critic.weights, CRITIC_RATE)
        self._rng = rng

    def act(self, seen: np.ndarray) -> np.ndarray:
        return np.asarray(np.tanh(self._actor(seen)))

    def explore(self, seen: np.ndarray) -> np.ndarray:
        """Noisy actions, and now and then a wholly random one."""
        shape = (len(seen), 2)
        noisy = np.clip(self.act(seen) + self._rng.normal(0, NOISE, shape), -1, 1)
        at_random = self._rng.random((len(seen), 1)) < RANDOM_SHARE
        return np.where(at_random, self._rng.uniform(-1, 1, shape), noisy)

    def refresh_targets(self) -> None:
        self._target_actor.weights[:] = self._actor.weights
        self._target_critic.weights[:] = self._critic.weights

    def update(
        self, seen: np.ndarray, actions: np.ndarray, rewards: np.ndarray, after: np.ndarray, done: np.ndarray
    ) -> None:
        batch = len(seen)
        q_next = self._target_critic(np.hstack([after, np.tanh(self._target_actor(after))]))[:, 0]
        # No reward is positive, so no value is.
        targets = rewards / VALUE_SCALE + GAMMA * ~done * np.minimum(q_next, 0)
        errors = self._critic(np.hstack([seen, actions])) - targets[:, None]
        self._critic_optimizer.step(self._critic.weight_gradient(errors / batch))

        unsquashed = self._actor(seen)
        chosen = np.tanh(unsquashed)
        self._critic(np.hstack([seen, chosen]))
        by_action = self._critic.input_gradient(-np.ones((batch, 1)))[:, -2:]
        by_unsquashed = by_action * (1 - chosen**2) + SATURATION_PENALTY * unsquashed
        self._actor_optimizer.step(self._actor.weight_gradient(by_unsquashed / batch))
