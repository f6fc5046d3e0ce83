def run(work):
    pass
