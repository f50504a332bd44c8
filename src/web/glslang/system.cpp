// What glslang asks of an operating system, for one thread: a thread's variable is a plain one.
#include <glslang/OSDependent/osinclude.h>

namespace glslang {

OS_TLSIndex OS_AllocTLSIndex() { return static_cast<void *>(new void *()); }

bool OS_SetTLSValue(OS_TLSIndex nIndex, void *lpvValue) {
    *static_cast<void **>(nIndex) = lpvValue;
    return true;
}

void *OS_GetTLSValue(OS_TLSIndex nIndex) { return *static_cast<void **>(nIndex); }

void InitGlobalLock() {}
void GetGlobalLock() {}
void ReleaseGlobalLock() {}

} // namespace glslang
