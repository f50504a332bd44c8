/* support/interrupts.h for a module, which gets no signals. If its worker is ended, its files go with it. */
#include "support/interrupts.h"

void interrupts_remove_file(const char *path) { (void)path; }
void interrupts_hold(void) {}
void interrupts_release(void) {}
bool interrupts_waiting(void) { return false; }
