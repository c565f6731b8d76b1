class Zipper:
    def __init__(self, focus, trail=()):
        self.focus, self.trail = focus, trail

    def down(self, side):
        child = self.focus[side]
        return child and Zipper(child, (*self.trail, (self.focus, side)))

    def up(self):
        if not self.trail:
            return None
        parent, side = self.trail[-1]
        return Zipper({**parent, side: self.focus}, self.trail[:-1])

    def put(self, label):
        return Zipper({**self.focus, "label": label}, self.trail)

    def tree(self):
        return self.up().tree() if self.trail else self.focus
