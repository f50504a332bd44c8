/* A *tape* holds the answers that one group of a compute shader has had from the services. With it the group
 * can be run again to the same place, without touching memory or being counted. */
#ifndef TBDR_SHADER_NATIVE_STACKLESS_TAPE_H
#define TBDR_SHADER_NATIVE_STACKLESS_TAPE_H

#include "shader/core.h"

typedef enum tape_mode {
    TAPE_PLAYING,   /* answers come from the tape */
    TAPE_RECORDING, /* they come from the real services, and are added to it */
    TAPE_STOPPED    /* the group has been given up, and every answer is zero */
} tape_mode;

typedef struct tape {
    uint8_t *bytes;
    size_t size_bytes;
    size_t capacity_bytes;
} tape;

typedef struct tape_deck {
    const tbdr_services *services; /* the real ones */
    tape_mode mode;
    tape *current;
    size_t played_bytes;
    tape tapes[TBDR_RUN_GROUPS];
    tbdr_allocator heap;
} tape_deck;

/* A compute shader's services, which go through the deck of the run's core. */
extern const tbdr_services taped_services;

/* The scheduler owns the deck, and defines this. */
tape_deck *deck_of(tbdr_run *run);

/* Winds a group's tape to its start. To record from there is to erase it. */
void tape_insert(tape_deck *deck, uint32_t group, tape_mode mode);

void tape_deck_destroy(tape_deck *deck);

#endif
