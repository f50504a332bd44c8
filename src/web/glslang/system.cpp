// What glslang asks of an operating system, for one thread: a thread's variable is a plain one.
#include <glslang/OSDependent/osinclude.h>

namespace glslang {

OS_TLSIndex OS_AllocTLSIndex() { return static_cast<void *>(new void *()); }

bool OS_SetTLSValue(OS_TLSIndex variable, void *value) {
    *static_cast<void **>(variable) = value;
    return true;
}

void *OS_GetTLSValue(OS_TLSIndex variable) { return *static_cast<void **>(variable); }

void InitGlobalLock() {}
void GetGlobalLock() {}
void ReleaseGlobalLock() {}

} // namespace glslang
