"""Five ways to choose SAC's batches and weigh their errors, each built from the student's solutions."""

import numpy as np
from memory import Memory

from grader.labs import Trial

PER_ALPHA, PER_BETA_0, PER_EPSILON = 0.5, 0.4, 1e-4
ERE_ETA_0, ERE_C_MIN = 0.996, 500
LAP_ALPHA = 0.4


class Uniform:
    """Uniform batches and the squared error. The others each change part of this."""

    def __init__(self, trial: Trial, memory: Memory, rng: np.random.Generator) -> None:
        self.trial, self.memory, self.rng = trial, memory, rng
        self.batch_size, self.episodes = trial.options["batch_size"], trial.options["episodes"]

    def stored(self, slots: np.ndarray) -> None:
        """New transitions have been written to these slots."""

    def draw(self, episode: int, k: int, K: int) -> np.ndarray:
        """The slots for update k of the K that follow an episode."""
        return np.asarray(self.rng.integers(self.memory.size, size=self.batch_size))

    def loss_gradient(self, td_errors: np.ndarray) -> np.ndarray:
        """For the latest batch: the derivative of each transition's loss by its error Q − y."""
        return td_errors

    def replayed(self, slots: np.ndarray, td_errors: np.ndarray) -> None:
        """An update has found these errors."""


class PER(Uniform):
    def __init__(self, trial: Trial, memory: Memory, rng: np.random.Generator) -> None:
        super().__init__(trial, memory, rng)
        buffer_class = trial.solution("prioritized-buffer").PrioritizedBuffer
        self._buffer = buffer_class(memory.capacity, PER_ALPHA, PER_EPSILON)
        self._weights = np.ones(self.batch_size)

    def stored(self, slots: np.ndarray) -> None:
        # The buffer is a ring of the memory's size, so the two agree on every slot.
        for slot in slots.tolist():
            self._buffer.add(slot)

    def draw(self, episode: int, k: int, K: int) -> np.ndarray:
        beta = self.trial.solution("td-priorities").anneal_beta(PER_BETA_0, episode, self.episodes)
        slots, _, weights = self._buffer.sample(self.batch_size, float(beta), self.rng)
        self._weights = np.asarray(weights)
        return np.asarray(slots)

    def loss_gradient(self, td_errors: np.ndarray) -> np.ndarray:
        return np.asarray(self._weights * td_errors)

    def replayed(self, slots: np.ndarray, td_errors: np.ndarray) -> None:
        self._buffer.update(slots, td_errors)


class ERE(Uniform):
    def draw(self, episode: int, k: int, K: int) -> np.ndarray:
        sampling, size = self.trial.solution("ere-sampling"), self.memory.size
        eta = float(sampling.anneal_eta(ERE_ETA_0, 1.0, episode, self.episodes))
        window = int(self.trial.solution("ere-cutoff").ere_cutoff(size, eta, k, K, ERE_C_MIN))
        return np.asarray(sampling.ere_sample(size, self.memory.cursor, window, self.batch_size, self.rng))


class LAP(Uniform):
    def __init__(self, trial: Trial, memory: Memory, rng: np.random.Generator) -> None:
        super().__init__(trial, memory, rng)
        self._priorities = np.zeros(memory.capacity)

    def stored(self, slots: np.ndarray) -> None:
        self._priorities[slots] = self._priorities.max(initial=1)

    def draw(self, episode: int, k: int, K: int) -> np.ndarray:
        sample = self.trial.solution("stratified-sampling").stratified_sample
        return np.asarray(sample(self._priorities[: self.memory.size], self.rng.random(self.batch_size)))

    def loss_gradient(self, td_errors: np.ndarray) -> np.ndarray:
        return np.asarray(self.trial.solution("lap").huber_grad(td_errors))

    def replayed(self, slots: np.ndarray, td_errors: np.ndarray) -> None:
        self._priorities[slots] = self.trial.solution("lap").lap_priorities(td_errors, LAP_ALPHA)


class PAL(Uniform):
    def loss_gradient(self, td_errors: np.ndarray) -> np.ndarray:
        return np.asarray(self.trial.solution("pal").pal_grad(td_errors, LAP_ALPHA))


REPLAYS = {"uniform": Uniform, "per": PER, "ere": ERE, "lap": LAP, "pal": PAL}
