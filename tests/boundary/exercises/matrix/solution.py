class Matrix:
    def __init__(self, rows):
        self.rows = [list(row) for row in rows]

    @classmethod
    def parse(cls, text):
        return cls(map(int, line.split()) for line in text.splitlines())

    @classmethod
    def zeros(cls, n):
        return cls([[0] * n] * n)

    def __getitem__(self, place):
        return self.rows[place[0]][place[1]]

    def __setitem__(self, place, value):
        self.rows[place[0]][place[1]] = value

    def __matmul__(self, other):
        columns = list(zip(*other.rows, strict=True))
        return Matrix([sum(a * b for a, b in zip(r, c, strict=True)) for c in columns] for r in self.rows)
