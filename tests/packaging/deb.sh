#!/bin/bash
# lintian has no complaint of the package, which asks for what no linker can see.
set -eux
package=$(ls "$(dirname "$ASTERISM")/asterism_$("$ASTERISM" --version | cut -d' ' -f2)"_*.deb)

lintian --fail-on error,warning "$package"
dpkg-deb -f "$package" Depends | grep -q 'libpangocairo'
dpkg-deb -f "$package" Depends | grep -q 'fonts-dejavu-core'
