class Input:
    def __init__(self, value):
        self._value, self.formulas = value, []

    @property
    def value(self):
        return self._value

    @value.setter
    def value(self, value):
        self._value = value
        for formula in self.formulas:
            formula.refresh()


class Formula:
    def __init__(self, inputs, compute):
        self.inputs, self.compute, self.watchers, self.value = inputs, compute, [], None
        for cell in inputs:
            cell.formulas.append(self)
        self.refresh()

    def refresh(self):
        old, self.value = self.value, self.compute([cell.value for cell in self.inputs])
        if old != self.value:
            for watcher in self.watchers:
                watcher(self.value)

    def watch(self, watcher):
        self.watchers.append(watcher)

    def unwatch(self, watcher):
        self.watchers.remove(watcher)
