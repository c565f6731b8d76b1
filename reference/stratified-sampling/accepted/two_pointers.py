"""The masses rise, so one walk along the priorities serves them all. No NumPy."""


def stratified_sample(priorities, uniforms):
    segment = sum(priorities) / len(uniforms)
    draws, index, running = [], 0, priorities[0]
    for j, u in enumerate(uniforms):
        while running <= j * segment + u * segment:
            index += 1
            running += priorities[index]
        draws.append(index)
    return draws
