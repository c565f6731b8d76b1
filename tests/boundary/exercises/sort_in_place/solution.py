def insertion_sort(items, key=lambda item: item):
    for end in range(1, len(items)):
        at = end
        while at and key(items[at - 1]) > key(items[at]):
            items[at - 1], items[at] = items[at], items[at - 1]
            at -= 1
