"""Run a student's notebook in a sandbox, and gather its answers and outputs.

Three kinds of process take part, and only the first ever holds a key:

the grader  `runner` sends a job and reads events, and `meter` holds it to its limits
the keeper  `keeper` loads the libraries once, forks each worker and cleans up after it
a worker    `worker` enters its `confinement`, and its `interpreter` runs the cells

Before a class, `proof` sends the `probe` through all three.
"""
