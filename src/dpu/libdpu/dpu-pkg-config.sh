#!/bin/sh
# Makefiles written for the vendor's SDK ask this command for their flags.
PKG_CONFIG_PATH=$(dirname "$(readlink -f "$0")")/../lib/pkgconfig exec pkg-config "$@"
