#!/bin/sh
# Nothing that reaches a result calls a function of libm whose bits depend on the processor
# (base/elementary.h), or leaves the order of a sum to the compiler.
set -eu
functions='a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma'
objects=$(ar t "$(dirname "$ASTERISM")/libasterism.a" | grep -E '/src/(base|num|table|learn|session|commands)/')
called=$(nm -A -u $objects)
! echo "$called" | grep -E " ($functions)f?$" || exit 1
! grep -rnE 'simd reduction|long double' src include
