/* WebAssembly runs tbdr on one thread, so a lock has nothing to keep out. */
#ifndef TBDR_WEB_PTHREAD_H
#define TBDR_WEB_PTHREAD_H

#include <stdbool.h>

#define pthread_mutex_t bool
#define pthread_once_t bool
#define PTHREAD_MUTEX_INITIALIZER false
#define PTHREAD_ONCE_INIT false

#define pthread_mutex_init(lock, attributes) ((void)(lock))
#define pthread_mutex_destroy(lock) ((void)(lock))
#define pthread_mutex_lock(lock) ((void)(lock))
#define pthread_mutex_unlock(lock) ((void)(lock))
#define pthread_once(done, function) (*(done) ? (void)0 : (*(done) = true, (function)()))

#endif
