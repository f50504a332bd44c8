/* base/thread_pool.h without threads: the caller runs every job, however many threads were asked for. */
#include "base/thread_pool.h"

struct thread_pool {
    bool unused;
};

thread_pool *thread_pool_create(const tbdr_allocator *heap, uint32_t threads) {
    static thread_pool only;
    (void)heap, (void)threads;
    return &only;
}

void thread_pool_destroy(thread_pool *pool) { (void)pool; }

void thread_pool_run(thread_pool *pool, uint32_t count, thread_job *job, void *user) {
    (void)pool;
    for (uint32_t i = 0; i < count; i++) job(user, i, 0);
}
