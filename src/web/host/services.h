/* What a page can do of the native services: labs in text, drawn in the module itself. C is refused. */
#ifndef TBDR_WEB_SERVICES_H
#define TBDR_WEB_SERVICES_H

#include "runner/host.h"

extern const native_services page_services;

#endif
