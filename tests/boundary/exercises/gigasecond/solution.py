from datetime import timedelta


def anniversary(birth):
    return birth + timedelta(seconds=10**9)


def next_weekday(day, weekday):
    return day + timedelta(days=(weekday - day.weekday() - 1) % 7 + 1)
