"""Runs a submission's code in a confined process, and brings back what its answers return.

In the grader: `replay` drives a child that `process` starts and times, under a `policy`.
In the child: `child` applies `confine`, and `session` runs the notebook.
"""
