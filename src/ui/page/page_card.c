/* Laying out a card as text. Its lines are cut rather than wrapped, so it keeps its shape. */
#include "page.h"

#include "base/macros.h"
#include "base/text.h"

#include <math.h>

enum {
    WIDEST_CARD = 78,
    WIDEST_NAME = 10, /* at either end of a spark */
    GAP = 3,
    COUNT_ROOM = 5, /* for how many sparks are left off */
};

static const Tone reply_tones[] = {[REPLY_NONE] = TONE_FAINT,
                                   [REPLY_YES] = TONE_YES,
                                   [REPLY_PARTLY] = TONE_PARTLY,
                                   [REPLY_NO] = TONE_NO};

/* A line that is being put together from parts in several tones. */
typedef struct Draft {
    Page *page;
    Buffer *text;
    size_t width;
    PageSpan *spans;
    size_t span_count;
} Draft;

static void add_part(Draft *draft, Tone tone, const char *text) {
    const size_t begin = draft->text->length;
    const size_t room = draft->page->width - size_min(draft->width, draft->page->width);
    draft->width += text_add_fitted(draft->text, text, room, draft->page->ascii);
    ARENA_APPEND(draft->page->arena, draft->spans, draft->span_count,
                 ((PageSpan){begin, draft->text->length, tone}));
}

static void pad_to(Draft *draft, size_t width) {
    for (; draft->width < size_min(width, draft->page->width); draft->width++) {
        buffer_add(draft->text, " ");
    }
}

static void end_line(Draft *draft) {
    Page *page = draft->page;
    const PageLine line = {arena_text(page->arena, buffer_text(draft->text)), TONE_PLAIN,
                           draft->spans, draft->span_count};
    ARENA_APPEND(page->arena, page->lines, page->line_count, line);
    buffer_truncate(draft->text, 0);
    *draft = (Draft){.page = page, .text = draft->text};
}

static void add_banner(Page *page, const Card *card) {
    const Tone tone = card->reply == REPLY_YES  ? TONE_BANNER_YES
                      : card->reply == REPLY_NO ? TONE_BANNER_NO
                                                : TONE_BANNER_PARTLY;
    const char *arrow = page->ascii ? "Left to " : "← to ";
    const char *next =
        card->next == NULL
            ? ""
            : arena_format(page->arena, "%stry %s ",
                           card->next_is_less && page->has_keys ? arrow : "", card->next);
    BUFFER(line);
    buffer_format(line, " %s%*s%s", card->title, GAP, "", card->detail);
    const size_t used = text_width(buffer_text(line));
    const size_t width = size_min(page->width, WIDEST_CARD);

    if (next[0] != '\0' && used + 1 + text_width(next) <= width) {
        buffer_repeat(line, " ", width - used - text_width(next));
        buffer_add(line, next);
    } else if (used < page->width) {
        buffer_add(line, " ");
    }
    page_add_line(page, tone, buffer_text(line));
}

const char *page_bar(double share, bool ascii) {
    static const char *const bars[][9] = {{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
                                          {" ", ".", ".", ":", ":", "+", "+", "#", "#"}};
    return bars[ascii][(size_t)ceil(8 * fmin(fmax(share, 0), 1))];
}

static const char *end_name(const Page *page, const char *name) {
    BUFFER(text);
    text_add_fitted(text, name, WIDEST_NAME, page->ascii);
    buffer_add(text, " ");
    return buffer_keep(text, page->arena);
}

static const char *spark_bars(const Page *page, const Spark *spark) {
    BUFFER(text);
    for (size_t bar = 0; bar < CARD_SPARK_BARS; bar++) {
        buffer_add(text, page_bar(spark->bars[bar], page->ascii));
    }
    buffer_add(text, " ");
    return buffer_keep(text, page->arena);
}

/* As many as fit, and how many more there are. */
static void add_sparks(Draft *draft, const Card *card) {
    const Page *page = draft->page;
    size_t shown = 0;
    for (; shown < size_min(card->spark_count, CARD_MOST_SPARKS); shown++) {
        const Spark *spark = &card->sparks[shown];
        const char *from = end_name(page, spark->from);
        const char *bars = spark_bars(page, spark);
        const char *to = end_name(page, spark->to);
        const size_t end = draft->width + GAP + text_width(from) + text_width(bars) +
                           text_width(to) + text_width(spark->word) +
                           (shown + 1 < card->spark_count ? COUNT_ROOM : 0);
        if (shown > 0 && end > page->width) {
            break;
        }
        pad_to(draft, draft->width + (shown > 0 ? GAP : 0));
        add_part(draft, TONE_PLAIN, from);
        add_part(draft, TONE_FAINT, bars);
        add_part(draft, TONE_PLAIN, to);
        add_part(draft, reply_tones[spark->reply], spark->word);
    }
    if (shown < card->spark_count) {
        add_part(draft, TONE_FAINT, arena_format(page->arena, "  +%zu", card->spark_count - shown));
    }
}

void page_add_card(Page *page, const Card *card) {
    static const char *const marks[][2] = {[REPLY_NONE] = {" · ", " -    "},
                                           [REPLY_YES] = {" ✓ ", " yes  "},
                                           [REPLY_PARTLY] = {" ◐ ", " part "},
                                           [REPLY_NO] = {" ✗ ", " no   "}};
    const CardLine *end = card->lines + card->line_count;
    size_t questions = 0;
    for (const CardLine *line = card->lines; line < end; line++) {
        questions = size_max(questions, text_width(line->question));
    }
    add_banner(page, card);

    BUFFER(text);
    Draft draft = {.page = page, .text = text};
    for (const CardLine *line = card->lines; line < end; line++) {
        add_part(&draft, reply_tones[line->reply], marks[line->reply][page->ascii]);
        const size_t words_at = draft.width + questions + 2;
        add_part(&draft, line->reply == REPLY_NONE ? TONE_FAINT : TONE_HEADING, line->question);
        pad_to(&draft, words_at);
        if (line->words != NULL) {
            add_part(&draft, TONE_PLAIN, line->words);
        } else {
            add_sparks(&draft, card);
        }
        end_line(&draft);
    }
}
