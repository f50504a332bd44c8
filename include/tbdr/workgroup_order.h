/* A test for kernels that count on the order of their workgroups. <tbdr/tbdr.h> does not include it. */
#ifndef TBDR_WORKGROUP_ORDER_H
#define TBDR_WORKGROUP_ORDER_H

#include "device.h"

/* Outside a pass: whether later dispatches run their workgroups from the last to the first.
 *
 * A real GPU promises no order, so a kernel whose result changes has a race. One that waits for an earlier
 * workgroup now waits for ever, which is a fault. */
TBDR_API tbdr_error tbdr_reverse_workgroups(tbdr_device *device, bool reversed);

#endif
