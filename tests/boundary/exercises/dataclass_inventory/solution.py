from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Item:
    price: int
    name: str
    tags: tuple = field(default=(), compare=False)

    def __post_init__(self):
        if self.price < 0:
            raise ValueError("a price cannot be negative")


@dataclass
class Basket:
    items: list = field(default_factory=list)

    def total(self):
        return sum(item.price for item in self.items)
