#!/bin/sh
# Stands in for ssh: runs the last argument, which is the command, on this machine.
for command; do :; done
exec sh -c "$command"
