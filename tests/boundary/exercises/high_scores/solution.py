class Scores:
    def __init__(self, scores=None):
        self.scores = list(scores or [])

    def latest(self):
        return self.scores[-1]

    def podium(self):
        return sorted(self.scores, reverse=True)[:3]
