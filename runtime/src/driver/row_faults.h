/* What the runtime says of bad rows, and how a GPU tells it of them.
 *
 * A kernel that finds a reserved structure's rows bad leaves the fault in the structure's notice,
 * in pinned memory. It stays there, whatever is set later, until a call that waits reports it. */
#ifndef C2D_SRC_DRIVER_ROW_FAULTS_H
#define C2D_SRC_DRIVER_ROW_FAULTS_H

#include "driver/row_setting.h"

/* C2D_OK if there is no fault. */
c2d_status c2d_report_rows(const c2d_row_fault *fault, int64_t most_values);

/* A notice, and whom it concerns. */
typedef struct c2d_watch c2d_watch;

c2d_status c2d_start_watch(c2d_watch **watch, int64_t most_values);
/* Reports a fault that is still there. NULL is no error. */
c2d_status c2d_end_watch(c2d_watch *watch);

/* The notice for a kernel that this thread now puts on the stream. A fault in it concerns both,
 * and that of a captured kernel everybody, since a graph can be launched anywhere. */
c2d_row_notice *c2d_notice_for(c2d_watch *watch, c2d_stream stream, bool is_captured);

/* These two come after a wait. Each takes a fault from its notice, and reports it. The first looks
 * at one notice, and the second at all that concern this thread or the stream. */
c2d_status c2d_report_notice(c2d_watch *watch);
c2d_status c2d_report_notices(c2d_stream stream);
/* Whether the second would fail. */
bool c2d_has_notices(c2d_stream stream);

#endif
