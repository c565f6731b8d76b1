def look(route, x):
    return "open sesame"
