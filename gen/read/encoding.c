#include "read/encoding.h"

#include <iconv.h>
#include <stdlib.h>

/* Stops at the first character that is malformed. Returns whether there was none. */
static bool utf16_to_utf8(Arena *arena, const Text *utf16, Text *utf8)
{
    char *from = utf16->bytes;
    size_t left = utf16->length;
    size_t room = 2 * left;
    char *to = arena_alloc(arena, room + 1);
    *utf8 = (Text){.arena = arena, .bytes = to};
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        exit_out_of_memory();
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    utf8->length = (size_t)(to - utf8->bytes);
    return left == 0;
}

/* The number in a \u escape at `text`, or 0. */
static uint32_t escaped_unit(const char *text)
{
    char digits[5] = {0};
    return starts_with(text, "\\u") ? (uint32_t)strtoul(strncpy(digits, text + 2, 4), NULL, 16) : 0;
}

static bool is_control(uint32_t code)
{
    return (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0) ||
           code == 0xfffe || code == 0xffff;
}

/* JSON escapes a character past U+FFFF as two surrogates, which libyaml refuses. */
static const char *with_surrogates_joined(Arena *arena, const char *json)
{
    Text text = {.arena = arena};
    for (const char *c = json; *c;) {
        const uint32_t high = escaped_unit(c);
        const uint32_t low = high >> 10 == 0xd800 >> 10 ? escaped_unit(c + 6) : 0;
        const size_t length = low >> 10 == 0xdc00 >> 10 ? 12 : *c == '\\' && c[1] ? 2 : 1;
        if (length == 12)
            text_printf(&text, "\\U%08X", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
        else
            text_add_bytes(&text, c, length);
        c += length;
    }
    return text_string(&text);
}

bool decode_source(Diagnostics *diagnostics, const Text *bytes)
{
    diagnostics->source = "";
    if (bytes->length > LARGEST_SPEC_BYTES) {
        report(diagnostics, (Span){0}, "the file is larger than the limit of 4 MiB");
        advise(diagnostics, "split it into several specs");
        return false;
    }
    const bool is_utf16 =
        starts_with(text_string(bytes), "\xff\xfe") || starts_with(text_string(bytes), "\xfe\xff");
    Text utf8 = *bytes;
    if (is_utf16 && !utf16_to_utf8(diagnostics->arena, bytes, &utf8))
        text_add_char(&utf8,
                      '\xff'); /* which is no UTF-8 either, and so is reported in its place */
    const char *const raw = text_string(&utf8);
    Text text = {.arena = diagnostics->arena};
    bool follows_return = false;
    for (size_t at = 0, length = 0; at < utf8.length; at += length) {
        uint32_t code = 0;
        length = (size_t)utf8_decode(raw + at, &code);
        const bool is_skipped =
            (code == 0xfeff && text.length == 0) || (code == '\n' && follows_return);
        follows_return = code == '\r';
        if (code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029)
            code = '\n';
        if (length && !is_control(code)) {
            if (!is_skipped)
                text_add_code_point(&text, code);
            continue;
        }
        const Span here = {(uint32_t)text.length, (uint32_t)text.length + 1};
        text_add_code_point(&text, 0xfffd);
        diagnostics->source = text_string(&text);
        if (length)
            report(diagnostics, here, "the control character U+%04X cannot be in a spec", code);
        else if (!is_utf16)
            report(diagnostics, here,
                   "the byte 0x%02X is not UTF-8; the file may be in Latin-1 or Windows-1252",
                   (unsigned char)raw[at]);
        else
            report(diagnostics, here, "the file starts as UTF-16, but is malformed here");
        advise(diagnostics, "%s",
               length && code ? "delete it"
               : length       ? "save the file as UTF-8, or as UTF-16 with a BOM"
                              : "save the file as UTF-8");
        return false;
    }
    const char *const source = text_string(&text);
    const bool is_json = source[strspn(source, " \t\n")] == '{';
    diagnostics->source = is_json ? with_surrogates_joined(diagnostics->arena, source) : source;
    return true;
}

typedef struct Lookalike {
    uint32_t first, last;
    const char *name, *cure;
} Lookalike;

static const Lookalike lookalikes[] = {
    {0x00a0, 0x00a0, "a no-break space", "type an ordinary space"},
    {0x202f, 0x202f, "a narrow no-break space", "type an ordinary space"},
    {0x2000, 0x200a, "a typographic space", "type an ordinary space"},
    {0x3000, 0x3000, "a full-width space", "type an ordinary space"},
    {0x200b, 0x200f, "an invisible character", "delete it"},
    {0x2060, 0x2060, "an invisible character", "delete it"},
    {0x00ad, 0x00ad, "an invisible character", "delete it"},
    {0xfeff, 0xfeff, "an invisible byte order mark", "delete it"},
    {0x2018, 0x201f, "a smart quote", "type a straight quote, \" or '"},
    {0x2010, 0x2015, "a typographic dash", "type '-'"},
    {0x2212, 0x2212, "a typographic minus sign", "type '-'"},
    {0x00d7, 0x00d7, "a multiplication sign", "type '*'"},
    {0x3001, 0x3002, "full-width punctuation", "type ',' or '.'"},
    {0xff01, 0xff5e, "a full-width character", NULL},
};

bool report_lookalike(Diagnostics *diagnostics, Span span)
{
    for (uint32_t at = span.start; at < span.end; at++) {
        uint32_t code = 0;
        const uint32_t length = (uint32_t)utf8_decode(diagnostics->source + at, &code);
        for (int k = 0; length > 1 && k < COUNT_OF(lookalikes); k++) {
            if (code < lookalikes[k].first || code > lookalikes[k].last)
                continue;
            report(diagnostics, (Span){at, at + length}, "this is %s (U+%04X)", lookalikes[k].name,
                   code);
            if (lookalikes[k].cure)
                advise(diagnostics, "%s", lookalikes[k].cure);
            else
                advise(diagnostics, "type the ASCII '%c'", (char)(code - 0xff01 + '!'));
            return true;
        }
    }
    return false;
}
