/* Figures that Linux keeps in /proc and /sys. `root` is where those are: "" but for tests. */
#pragma once

/* Bytes that can be used before the kernel steps in: the least of the machine's free memory and
 * what is left in each of the process's control groups. Infinity if nothing is known. */
double system_memory_room(const char *root);

/* The cores that the control groups' quotas amount to; infinity without one. */
double system_core_quota(const char *root);

/* Bytes of a line in /proc/self/status, such as "VmSize:"; NaN if it is not there. */
double system_own_bytes(const char *key);
