/* The whole device API, for C and C++. Shaders include <tbdr/shader.h>; scenes also <tbdr/app.h>. */
#ifndef TBDR_TBDR_H
#define TBDR_TBDR_H

#include "compute.h"
#include "copy.h"
#include "counters.h"
#include "device.h"
#include "error.h"
#include "format.h"
#include "observer.h"
#include "pass.h"
#include "pipeline.h"
#include "resource.h"
#include "spirv.h"

#endif
