def use(callback, numbers):
    return callback(lambda: next(numbers))
