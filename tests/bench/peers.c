#include "tests/bench/peers.h"

#include "tests/bench/measure.h"
#include "tests/support/sketch.h"

#include <igraph.h>
#include <math.h>
#include <signal.h>
#include <suitesparse/btf.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHORT_TURN_MS = 500,
    QUICK_MS = 100, /* one run of less may be mostly a wait for pages */
    REPEATS = 3,
};

/* The black cells' neighbours, as a sparse matrix in compressed columns. */
struct graph {
    int32_t sizes[2]; /* by colour */
    int32_t *starts;
    int32_t *neighbours;
};

/* What a child tells its parent, through shared memory. */
struct score {
    double limit_ms;
    double ms;
    uint64_t dominoes;
    bool timed; /* by a timer that kills the child; only worth its cost for a single board */
};

struct course {
    const struct board *boards;
    size_t count;
    struct arena *arena;
    struct score *score;
};

struct peer {
    const char *name;
    void (*match)(const struct graph *graph, struct arena *arena, struct score *score);
};

static struct graph build_graph(const struct board *board, struct arena *arena)
{
    struct graph graph = {0};
    /* Each cell's number within its colour, from 1, with a margin of zeros. */
    const size_t width = (size_t)board->columns + 2;
    int32_t *const numbers = must_alloc(arena, ((size_t)board->rows + 2) * width, sizeof *numbers);
    for (size_t row = 0; row < board->rows; row++)
        for (size_t column = 0; column < board->columns; column++)
            if (bitmap_get(board->free, board->stride, row, column))
                numbers[(row + 1) * width + column + 1] = ++graph.sizes[(row + column) % 2];

    graph.starts = must_alloc(arena, (size_t)graph.sizes[BLACK] + 1, sizeof(int32_t));
    graph.neighbours = must_alloc(arena, 4 * (size_t)graph.sizes[BLACK], sizeof(int32_t));
    int32_t edges = 0;
    for (size_t row = 1; row <= board->rows; row++) {
        for (size_t column = 2 - row % 2; column <= board->columns; column += 2) {
            const size_t cell = row * width + column;
            if (!numbers[cell])
                continue;
            const size_t around[] = {cell - width, cell - 1, cell + 1, cell + width};
            for (size_t way = 0; way < 4; way++)
                if (numbers[around[way]])
                    graph.neighbours[edges++] = numbers[around[way]] - 1;
            graph.starts[numbers[cell]] = edges;
        }
    }
    return graph;
}

static void set_timer(const struct score *score, double ms)
{
    const long micros = (long)(ms * 1000);
    const struct itimerval timer = {.it_value = {micros / 1000000, micros % 1000000}};
    if (score->timed)
        require(setitimer(ITIMER_REAL, &timer, NULL) == 0, "setitimer");
}

static void start_clock(struct score *score)
{
    set_timer(score, score->limit_ms);
    score->ms -= now_ms();
}

static void stop_clock(struct score *score)
{
    score->ms += now_ms();
    set_timer(score, 0);
}

static void match_btf(const struct graph *graph, struct arena *arena, struct score *score)
{
    int32_t *const mates = must_alloc(arena, (size_t)graph->sizes[WHITE], sizeof *mates);
    int32_t *const work = must_alloc(arena, 5 * (size_t)graph->sizes[BLACK], sizeof *work);
    double effort;
    start_clock(score);
    const int32_t size = btf_maxtrans(graph->sizes[WHITE], graph->sizes[BLACK], graph->starts,
                                      graph->neighbours, 0, &effort, mates, work);
    stop_clock(score);
    score->dominoes += (uint64_t)size;
}

/* igraph's default error handler aborts, so its results need no check. */
static void match_igraph(const struct graph *graph, struct arena *arena, struct score *score)
{
    const igraph_integer_t blacks = graph->sizes[BLACK];
    const igraph_integer_t nodes = blacks + graph->sizes[WHITE];
    igraph_integer_t *const ends = must_alloc(arena, 8 * (size_t)blacks + 1, sizeof *ends);
    igraph_integer_t end_count = 0;
    for (igraph_integer_t black = 0; black < blacks; black++) {
        for (int32_t edge = graph->starts[black]; edge < graph->starts[black + 1]; edge++) {
            ends[end_count++] = black;
            ends[end_count++] = blacks + graph->neighbours[edge];
        }
    }
    igraph_bool_t *const is_white = must_alloc(arena, (size_t)nodes + 1, sizeof *is_white);
    for (igraph_integer_t node = blacks; node < nodes; node++)
        is_white[node] = true;

    igraph_vector_int_t edges;
    igraph_vector_bool_t types;
    igraph_vector_int_t mates;
    igraph_t network;
    igraph_create(&network, igraph_vector_int_view(&edges, ends, end_count), nodes, false);
    igraph_vector_bool_view(&types, is_white, nodes);
    igraph_vector_int_init(&mates, nodes);
    igraph_integer_t size;
    start_clock(score);
    igraph_maximum_bipartite_matching(&network, &types, &size, NULL, &mates, NULL, 0);
    stop_clock(score);
    score->dominoes += (uint64_t)size;
    igraph_vector_int_destroy(&mates);
    igraph_destroy(&network);
}

/* Returns whether the peer finished within the score's limit. */
static bool run_peer(const struct peer *peer, const struct course *course)
{
    struct arena *const arena = course->arena;
    struct score *const score = course->score;
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        const size_t mark = arena_mark(arena);
        for (size_t board = 0; board < course->count && score->ms <= score->limit_ms; board++) {
            const struct graph graph = build_graph(&course->boards[board], arena);
            peer->match(&graph, arena, score);
            arena_rewind(arena, mark);
        }
        _exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child, "waitpid");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return false;
    require(status == 0, peer->name);
    return score->ms <= score->limit_ms;
}

/* The peer takes the place of `best` if it is faster than that and than the limit. */
static void challenge(struct peer_result *best, const struct peer *peer, double limit_ms,
                      const struct course *course)
{
    struct score *const score = course->score;
    *score = (struct score){.limit_ms = fmin(best->ms, limit_ms), .timed = course->count == 1};
    if (run_peer(peer, course))
        *best = (struct peer_result){peer->name, score->ms, score->dominoes};
}

struct peer_result race_peers(const struct board *boards, size_t count, struct arena *arena)
{
    static const struct peer btf = {"btf", match_btf};
    static const struct peer igraph = {"igraph", match_igraph};
    struct score *const score =
        mmap(NULL, sizeof *score, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(score != MAP_FAILED, "mmap");
    const struct course course = {boards, count, arena, score};

    /* BTF is either quick or hopeless, so it gets a short turn first and a full one last. */
    struct peer_result best = {.name = "neither", .ms = PEER_LIMIT_MS};
    challenge(&best, &btf, SHORT_TURN_MS, &course);
    challenge(&best, &igraph, PEER_LIMIT_MS, &course);
    if (best.ms > SHORT_TURN_MS)
        challenge(&best, &btf, PEER_LIMIT_MS, &course);
    for (size_t repeat = 0; repeat < REPEATS && best.ms < QUICK_MS; repeat++)
        challenge(&best, best.name == btf.name ? &btf : &igraph, QUICK_MS, &course);
    (void)munmap(score, sizeof *score);
    return best;
}

void require_agreement(struct peer_result peer, uint64_t dominoes)
{
    require(peer.ms >= PEER_LIMIT_MS || peer.dominoes == dominoes, "the peer disagrees");
}
