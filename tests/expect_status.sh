#!/bin/sh
# Usage: expect_status.sh STATUS COMMAND...
# Runs the command, and prints a line if it ends with another status. situ_output_test looks for that line.
wanted=$1
shift
"$@"
status=$?
[ "$status" = "$wanted" ] || { echo "wrong exit status: $status, not $wanted" && exit 1; }
