/* The environment that drives preload.c.
 *
 * Each call on a file is described by a line: one of open, create, read, write, close, sync,
 * rename, unlink and mkdir, and then its one or two absolute paths. */
#ifndef TESTS_DAEMON_FAULTS_RULES_H
#define TESTS_DAEMON_FAULTS_RULES_H

/* A file that gets the line of every call, before the call is made. */
#define FAULT_TRACE "FAULT_TRACE"

/* Faults happen only while this file exists, and it gets the line of each. */
#define FAULT_SWITCH "FAULT_SWITCH"

/* The calls to break: those whose line has these pieces of text, which * separates, in order. */
#define FAULT_CALLS "FAULT_CALLS"

/* Which of them, from 1. Without it, all. */
#define FAULT_NTH "FAULT_NTH"

/* An errno value to fail with, or one of these. */
#define FAULT_ACTION "FAULT_ACTION"
enum {
    ACTION_KILL = -1,     /* SIGKILL */
    ACTION_CRASH = -2,    /* a bad instruction */
    ACTION_HOLD = -3,     /* the call waits until the switch is removed */
    ACTION_SLOW = -4,     /* it waits for a tenth of a second */
    ACTION_OVERFLOW = -5, /* of the stack */
};

/* What the system is to lack, as NFS does: any of the words below. */
#define FAULT_WITHOUT "FAULT_WITHOUT"
#define WITHOUT_EVENTS "events"
#define WITHOUT_LEASES "leases"
#define WITHOUT_NOREPLACE "noreplace"
#define WITHOUT_LOCAL_DISK "disk" /* every file system is FUSE, and its clock lags by a day */
#define WITHOUT_COLONS "colons"   /* the outbox refuses them in names, as exFAT does */
#define WITHOUT_LONG_NAMES "long" /* no new name may have more than SHORT_NAME_MAX bytes */
enum {
    SHORT_NAME_MAX = 143 /* as on eCryptfs */
};

/* How many times faster the daemon's monotonic clock runs. Its timers do not. */
#define FAULT_CLOCK_RATE "FAULT_CLOCK_RATE"

#endif
