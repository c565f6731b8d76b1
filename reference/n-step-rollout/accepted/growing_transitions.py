"""Starts a transition of no steps in each state, and lengthens the last n after every step."""

from replay_types import Transition


def n_step_transitions(env, policy, n, gamma):
    state, _ = env.reset()
    transitions = []
    while True:
        transitions.append(Transition(state + 0, policy(state), 0, None, 1))
        state, reward, terminated, truncated, _ = env.step(transitions[-1].action)
        transitions[-n:] = [
            old._replace(
                reward=old.reward + old.discount * reward,
                next_state=state + 0,
                discount=0 if terminated else old.discount * gamma,
            )
            for old in transitions[-n:]
        ]
        if terminated or truncated:
            return transitions
