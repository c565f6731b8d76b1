"""`older_kernel.py landlock,seccomp COMMAND...` runs a command as if the kernel lacked those features."""

import errno
import os
import sys

import pyseccomp

PR_SET_SECCOMP = 22

features, *command = sys.argv[1:]
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
if "landlock" in features:
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
if "seccomp" in features:
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "seccomp")
    rules.add_rule(pyseccomp.ERRNO(errno.EINVAL), "prctl", pyseccomp.Arg(0, pyseccomp.EQ, PR_SET_SECCOMP))
rules.load()
os.execvp(command[0], command)
