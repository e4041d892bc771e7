/* PNG, through libpng: a line at a time, and the passes of an interlaced image one by one. */
#include <png.h>
#include <string.h>

#include "core/read/bitmap.h"
#include "core/read/canvas.h"
#include "core/read/signature.h"

enum {
    IHDR_TYPE_OFFSET = 12,
    IHDR_SIZE_OFFSET = 16,
    IHDR_END = 33,
    BEST_DEFLATE_RATIO = 1032,
    PALETTE_SIZE = 256,
    OPAQUE = 255,
};

struct pixel {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha;
};

/* How libpng is told to deliver a line. */
enum line_form {
    ONE_BIT,
    INDEX_BYTES, /* into the palette, which a grey image gets too */
    RGBA_BYTES,
};

struct decoder {
    struct pixel_canvas *canvas;
    struct text *text;
    struct arena *arena;
    struct fault *fault;
    enum status status; /* why libpng was left */
    png_structp png;
    png_infop info;
    enum line_form form;
    uint8_t *line;

    size_t palette_size;
    struct pixel palette[PALETTE_SIZE];
    bool index_is_free[PALETTE_SIZE];
    bool index_is_used[PALETTE_SIZE];

    struct pixel colours[2]; /* the first two that differ */
    size_t colour_count;
};

/* libpng's callbacks */

static _Noreturn void leave(struct decoder *decoder, enum status status)
{
    decoder->status = status;
    png_longjmp(decoder->png, 1);
}

static enum status refuse_damage(struct fault *fault, const char *cause)
{
    return fault_set(fault, STATUS_BAD_INPUT, 0, "the PNG image is damaged: %s",
                     show((struct bytes){(const uint8_t *)cause, strlen(cause)}).text);
}

static void on_error(png_structp png, png_const_charp message)
{
    struct decoder *const decoder = png_get_error_ptr(png);
    if (decoder->status == STATUS_OK)
        decoder->status = refuse_damage(decoder->fault, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size)
{
    struct decoder *const decoder = png_get_mem_ptr(png);
    void *const memory = arena_alloc(decoder->arena, 1, size);
    if (!memory)
        decoder->status = STATUS_NO_MEMORY;
    return memory;
}

static void on_free(png_structp png, png_voidp memory)
{
    (void)png;
    (void)memory;
}

static void on_read(png_structp png, png_bytep data, size_t size)
{
    struct text *const text = ((struct decoder *)png_get_io_ptr(png))->text;
    text_poll(text);
    if (size > (size_t)(text->end - text->at))
        png_error(png, "it is cut short");
    memcpy(data, text->at, size);
    text->at += size;
}

/* Colours */

/* Brightness is the luma of BT.601, of the pixel as it looks on white paper. */
static bool is_free(struct pixel pixel, enum free_pixels free)
{
    if (free == FREE_OPAQUE)
        return 2 * pixel.alpha >= OPAQUE;
    const uint32_t white = 1000 * 255;
    const uint32_t luma = 299U * pixel.red + 587U * pixel.green + 114U * pixel.blue;
    const uint32_t seen = luma * pixel.alpha + white * (uint32_t)(OPAQUE - pixel.alpha);
    return (2 * seen >= white * OPAQUE) == (free == FREE_LIGHT);
}

static bool same_colour(struct pixel one, struct pixel other)
{
    return memcmp(&one, &other, sizeof one) == 0;
}

static void note_colour(struct decoder *decoder, struct pixel pixel)
{
    decoder->canvas->transparent |= pixel.alpha != OPAQUE;
    for (size_t i = 0; i < decoder->colour_count; i++)
        if (same_colour(pixel, decoder->colours[i]))
            return;
    if (decoder->colour_count == 2) {
        decoder->canvas->many_colours = true;
        return;
    }
    decoder->colours[decoder->colour_count++] = pixel;
    decoder->canvas->pale = decoder->colour_count == 2 && is_free(pixel, FREE_LIGHT) &&
                            is_free(decoder->colours[0], FREE_LIGHT);
}

static void load_palette(struct decoder *decoder, int depth, bool grey)
{
    png_colorp colours = NULL;
    int count = 1 << depth;
    if (!grey && !png_get_PLTE(decoder->png, decoder->info, &colours, &count))
        png_error(decoder->png, "it has no palette");
    png_bytep alphas = NULL;
    int alpha_count = 0;
    png_color_16p clear = NULL;
    (void)png_get_tRNS(decoder->png, decoder->info, &alphas, &alpha_count, &clear);
    for (int i = 0; i < count; i++) {
        struct pixel *const pixel = &decoder->palette[i];
        if (grey) {
            const uint8_t level = (uint8_t)(255 * i / (count - 1));
            *pixel = (struct pixel){level, level, level, clear && clear->gray == i ? 0 : OPAQUE};
        } else {
            *pixel = (struct pixel){colours[i].red, colours[i].green, colours[i].blue,
                                    i < alpha_count ? alphas[i] : OPAQUE};
        }
        decoder->index_is_free[i] = is_free(*pixel, decoder->canvas->reader->image.free);
    }
    decoder->palette_size = (size_t)count;
}

static void note_used_indices(struct decoder *decoder)
{
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        if (decoder->index_is_used[i] && i >= decoder->palette_size)
            png_error(decoder->png, "a pixel is outside the palette");
        if (decoder->index_is_used[i])
            note_colour(decoder, decoder->palette[i]);
    }
}

/* Lines */

static void convert_bits(struct decoder *decoder, uint32_t count)
{
    bool *const used = decoder->index_is_used;
    for (uint32_t x = 0; x < count && !(used[0] && used[1]); x += 8) {
        const unsigned inside = count - x < 8 ? 0xff00U >> (count - x) & 0xff : 0xff;
        used[0] |= (~(unsigned)decoder->line[x / 8] & inside) != 0;
        used[1] |= (decoder->line[x / 8] & inside) != 0;
    }
    canvas_unpack(decoder->canvas, decoder->line, count, decoder->index_is_free);
}

static uint64_t convert_indices(struct decoder *decoder, const uint8_t *indices, size_t count)
{
    uint64_t word = 0;
    for (size_t i = count; i-- > 0;) {
        const uint8_t index = indices[i];
        decoder->index_is_used[index] = true;
        word = 2 * word + decoder->index_is_free[index];
    }
    return word;
}

/* Most images have two colours, so only a pixel that has neither is worked out. */
static uint64_t convert_pixels(struct decoder *decoder, const struct pixel *pixels, size_t count)
{
    const enum free_pixels free = decoder->canvas->reader->image.free;
    if (decoder->colour_count == 0)
        note_colour(decoder, pixels[0]);
    const struct pixel first = decoder->colours[0];
    const struct pixel last = decoder->colours[decoder->colour_count - 1];
    uint64_t like_first = 0;
    uint64_t like_last = 0;
    for (size_t i = count; i-- > 0;) {
        like_first = 2 * like_first + same_colour(pixels[i], first);
        like_last = 2 * like_last + same_colour(pixels[i], last);
    }
    uint64_t word = (is_free(first, free) ? like_first : 0) | (is_free(last, free) ? like_last : 0);
    for (uint64_t rest = ~(like_first | like_last) & last_word_mask(count); rest;
         rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);
        note_colour(decoder, pixels[i]);
        word |= (uint64_t)is_free(pixels[i], free) << i;
    }
    return word;
}

static void convert_line(struct decoder *decoder, uint32_t count)
{
    if (decoder->form == ONE_BIT) {
        convert_bits(decoder, count);
        return;
    }
    for (size_t x = 0; x < count; x += 64) {
        const size_t part = count - x < 64 ? count - x : 64;
        decoder->canvas->line[x / 64] =
            decoder->form == INDEX_BYTES
                ? convert_indices(decoder, decoder->line + x, part)
                : convert_pixels(decoder, (const struct pixel *)decoder->line + x, part);
    }
}

static void read_pass(struct decoder *decoder, struct pixel_line pixels, uint32_t row_step)
{
    struct pixel_canvas *const canvas = decoder->canvas;
    if (pixels.x >= canvas->width)
        return;
    pixels.count = (canvas->width - pixels.x + pixels.step - 1) / pixels.step;
    for (size_t lines = 0; pixels.y < canvas->height; pixels.y += row_step, lines++) {
        if (cancelled_at_row(decoder->text->host, lines, pixels.count))
            leave(decoder, STATUS_CANCELLED);
        png_read_row(decoder->png, decoder->line, NULL);
        convert_line(decoder, pixels.count);
        canvas_draw(canvas, pixels);
    }
}

/* The image */

static void choose_line_form(struct decoder *decoder)
{
    png_structp png = decoder->png;
    const int depth = png_get_bit_depth(png, decoder->info);
    const int type = png_get_color_type(png, decoder->info);
    if (type == PNG_COLOR_TYPE_PALETTE || (type == PNG_COLOR_TYPE_GRAY && depth <= 8)) {
        load_palette(decoder, depth, type == PNG_COLOR_TYPE_GRAY);
        decoder->form = depth == 1 ? ONE_BIT : INDEX_BYTES;
        if (depth > 1)
            png_set_packing(png);
    } else {
        decoder->form = RGBA_BYTES;
        png_set_expand(png);
        png_set_strip_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, OPAQUE, PNG_FILLER_AFTER);
    }
    png_read_update_info(png, decoder->info);
    decoder->line = png_calloc(png, png_get_rowbytes(png, decoder->info));
}

static void read_image(struct decoder *decoder)
{
    png_structp png = decoder->png;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Skip all but pixels, palette and transparency; no flaw in those is passed over. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_benign_errors(png, 0);
    png_set_check_for_invalid_index(png, 0);
    png_read_info(png, decoder->info);
    choose_line_form(decoder);

    if (png_get_interlace_type(png, decoder->info) == PNG_INTERLACE_NONE)
        read_pass(decoder, (struct pixel_line){.step = 1}, 1);
    else
        for (uint32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(decoder,
                      (struct pixel_line){.y = PNG_PASS_START_ROW(pass),
                                          .x = PNG_PASS_START_COL(pass),
                                          .step = 1U << PNG_PASS_COL_SHIFT(pass)},
                      1U << PNG_PASS_ROW_SHIFT(pass));
    png_read_end(png, NULL);
    note_used_indices(decoder);
}

/* All that libpng holds is in the arena, so nothing is destroyed. */
static enum status run_libpng(struct decoder *decoder)
{
    decoder->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, decoder, on_error, on_warning,
                                            decoder, on_allocate, on_free);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info)
        return STATUS_NO_MEMORY;
    if (setjmp(png_jmpbuf(decoder->png)) == 0)
        read_image(decoder);
    return decoder->status;
}

enum status decode_png(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                       struct fault *fault)
{
    const size_t size = (size_t)(text->end - text->at);
    if (size < IHDR_END || memcmp(text->at + IHDR_TYPE_OFFSET, "IHDR", 4) != 0)
        return refuse_damage(fault, size < IHDR_END ? "it is cut short" : "it has no header");
    const uint64_t width = png_get_uint_32(text->at + IHDR_SIZE_OFFSET);
    const uint64_t height = png_get_uint_32(text->at + IHDR_SIZE_OFFSET + 4);
    enum status status = canvas_measure(canvas, NULL, width, height, fault);
    if (status != STATUS_OK)
        return status;
    if (width * height / 8 / BEST_DEFLATE_RATIO > size)
        return refuse_damage(fault, "it is cut short");

    struct decoder decoder = {.canvas = canvas, .text = text, .arena = arena, .fault = fault};
    status = canvas_allocate(canvas, arena);
    if (status == STATUS_OK)
        status = run_libpng(&decoder);

    /* Some programs leave data behind the end of an image. Only another image counts. */
    if (image_kind_of(span(text->at, text->end)) != IMAGE_PNG)
        text->at = text->end;
    return status;
}
