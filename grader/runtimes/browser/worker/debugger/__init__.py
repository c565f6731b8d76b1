"""Records a run of the student's code, step by step. The other end is web/src/debugger."""
