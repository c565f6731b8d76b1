"""Writes a script that reproduces a failed test's failure: the Report's `detail.script`.

`log` keeps the messages that crossed the boundary, and `steps` reads them back as calls. `goal` says what a
script must show, and `selection` which calls to try. `writer` turns those into source, with `literals` and
`names`. `search` has each script run, by `runner` on the submission's side, until one shows the failure.

The student's process imports this package too: keep this file empty of imports.
"""
