/* A module gets no signals, so there is nothing to set up for them. */
#ifndef TBDR_WEB_SIGNAL_H
#define TBDR_WEB_SIGNAL_H

#define signal(number, handler) ((void)0)

#endif
