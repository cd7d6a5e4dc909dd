#!/bin/sh
# Every kernel level that this processor runs gives the same answers, as does a C library that
# takes it for one without fused arithmetic, on any number of threads.
exec tests/machines/compare "$ASTERISM --threads 2" \
    "env ASTERISM_KERNELS=avx512 $ASTERISM --threads 3" \
    "env ASTERISM_KERNELS=avx2 $ASTERISM --threads 1" \
    "env ASTERISM_KERNELS=baseline GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4 $ASTERISM"
