from enum import Enum, IntFlag

ORIGIN = (0, 0)
STEPS = {"NORTH": (0, 1), "EAST": (1, 0), "SOUTH": (0, -1), "WEST": (-1, 0)}


class Heading(Enum):
    NORTH, EAST, SOUTH, WEST = range(4)

    def turned(self, quarters):
        return Heading((self.value + quarters) % 4)


class Wall(IntFlag):
    LEFT, RIGHT, FRONT = 1, 2, 4


def walk(heading, start=ORIGIN):
    return tuple(a + b for a, b in zip(start, STEPS[heading.name], strict=True))


def is_dead_end(walls):
    return walls == Wall.LEFT | Wall.RIGHT | Wall.FRONT
