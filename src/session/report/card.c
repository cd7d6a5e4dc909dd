#include "session/card.h"

#include "base/macros.h"

void card_add_line(Card *card, Reply reply, const char *question, const char *words) {
    if (card->line_count < CARD_MOST_LINES) {
        card->lines[card->line_count++] = (CardLine){reply, question, words};
    }
}

const Card *card_copy(const Card *card, Arena *arena) {
    Card *copy = ARENA_COPY(arena, Card, card, 1);
    if (copy == NULL) {
        return NULL;
    }
    copy->title = arena_text(arena, card->title);
    copy->detail = arena_text(arena, card->detail);
    copy->next = arena_optional_text(arena, card->next);

    for (CardLine *line = copy->lines; line < copy->lines + copy->line_count; line++) {
        line->question = arena_text(arena, line->question);
        line->words = arena_optional_text(arena, line->words);
    }
    for (size_t index = 0; index < size_min(copy->spark_count, CARD_MOST_SPARKS); index++) {
        Spark *spark = &copy->sparks[index];
        spark->from = arena_text(arena, spark->from);
        spark->to = arena_text(arena, spark->to);
        spark->word = arena_text(arena, spark->word);
    }
    return copy;
}
