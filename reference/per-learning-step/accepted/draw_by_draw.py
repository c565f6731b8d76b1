"""One draw at a time, reading from a copy of the table, with lists and keywords for the buffer."""


def learning_step(q, q_target, buffer, batch_size, beta, rate, rng):
    slots, batch, weights = buffer.sample(batch_size=batch_size, beta=beta, rng=rng)
    before = q.tolist()
    errors = []
    for state, action, reward, next_state, discount, weight in zip(*batch, weights, strict=True):
        best = before[next_state].index(max(before[next_state]))
        errors.append(reward + discount * q_target[next_state][best] - before[state][action])
        q[state][action] += rate * weight * errors[-1]
    buffer.update(slots=slots.tolist(), td_errors=errors)
