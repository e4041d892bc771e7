#include "core/solve/passes.h"

struct work {
    struct pass pass;
    window_task *task;
    void *argument;
};

static uint32_t windows_across(const struct pass *pass)
{
    return divide_up(pass->mosaic->columns + pass->shift, pass->columns);
}

uint32_t pass_window_count(const struct pass *pass)
{
    return divide_up(pass->mosaic->rows + pass->shift, pass->rows) * windows_across(pass);
}

/* Where the nth window along an axis starts. */
static uint32_t edge(uint32_t nth, uint32_t step, uint32_t shift, uint32_t length)
{
    return nth == 0 ? 0 : MIN(nth * step - shift, length);
}

struct window pass_window(const struct pass *pass, uint32_t number)
{
    const struct mosaic *const mosaic = pass->mosaic;
    const uint32_t y = number / windows_across(pass);
    const uint32_t x = number % windows_across(pass);
    const uint32_t top = edge(y, pass->rows, pass->shift, mosaic->rows);
    const uint32_t left = edge(x, pass->columns, pass->shift, mosaic->columns);
    return (struct window){mosaic, top, left,
                           edge(y + 1, pass->rows, pass->shift, mosaic->rows) - top,
                           edge(x + 1, pass->columns, pass->shift, mosaic->columns) - left};
}

uint32_t pass_window_of_block(const struct pass *pass, uint32_t index)
{
    const uint32_t row = index / pass->mosaic->columns + pass->shift;
    const uint32_t column = index % pass->mosaic->columns + pass->shift;
    return row / pass->rows * windows_across(pass) + column / pass->columns;
}

static void run_window(void *argument, size_t number)
{
    const struct work *const work = argument;
    const struct window window = pass_window(&work->pass, (uint32_t)number);
    if (!host_cancelled(window.mosaic->host))
        work->task(&window, work->argument);
}

void pass_run(struct pass pass, window_task *task, void *argument)
{
    const struct mosaic *const mosaic = pass.mosaic;
    if (pass.rows >= mosaic->rows + pass.shift && pass.columns >= mosaic->columns + pass.shift) {
        /* The divisions would take a tenth of a small board's time. */
        const struct window whole = whole_window(mosaic);
        if (!host_cancelled(mosaic->host))
            task(&whole, argument);
        return;
    }
    struct work work = {pass, task, argument};
    host_parallel_for(mosaic->host, pass_window_count(&pass), run_window, &work);
}
