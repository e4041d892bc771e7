#include "daemon/serve/notify.h"

#include <inttypes.h>
#include <systemd/sd-daemon.h>

#include "daemon/clock.h"

void notify_ready(void)
{
    sd_notify(0, "READY=1");
}

void notify_reloading(void)
{
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, monotonic_ns() / 1000);
}

void notify_stopping(void)
{
    sd_notify(0, "STOPPING=1");
}

void notify_status(const char *status)
{
    sd_notifyf(0, "STATUS=%s", status);
}

uint64_t notify_watchdog_ms(void)
{
    /* Three signs of life in each period, so that one may come late. */
    uint64_t period_us;
    return sd_watchdog_enabled(0, &period_us) > 0 ? period_us / 3000 + 1 : 0;
}

void notify_alive(void)
{
    sd_notify(0, "WATCHDOG=1");
}
