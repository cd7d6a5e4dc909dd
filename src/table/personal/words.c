#include "words.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_WORD = 24,
    MOST_NAME_WORDS = 4,
};

/* Each word of a list stands between spaces. */
static const char persons[] =
    " participant respondent subject patient student pupil person user customer employee teacher "
    "client child member rater author donor recipient ";
/* Too often the end of a question, as in trust_doctor, to count at the end of any heading. */
static const char roles[] =
    " doctor dr physician gp surgeon dentist nurse midwife clinician therapist counsellor "
    "counselor psychologist psychiatrist pharmacist consultant caseworker tutor instructor "
    "lecturer professor supervisor advisor adviser mentor coach trainer examiner assessor "
    "interviewer enumerator experimenter observer coder annotator reviewer researcher "
    "investigator technician analyst manager salesperson salesman rep cashier clerk officer "
    "inspector lawyer attorney judge applicant candidate volunteer player athlete passenger ";
static const char kinds_of_name[] =
    " first last middle full given family maiden sur fore nick f l legal preferred your mother "
    "father parent guardian spouse partner friend carer caregiver contact owner holder staff "
    "worker agent driver operator provider buyer seller guest resident tenant ";
static const char particulars[] = " email mail address initials ip ";
static const char lines[] =
    " phone telephone tel telefon telefono mobile cellphone cell landline fax whatsapp msisdn "
    "contact account acct card ";
static const char serials[] = " ssn mrn nhs nino passport iban npi aadhaar ";
static const char numbered_papers[] =
    " record chart security insurance policy licence license badge id identity membership ";
static const char postcodes[] = " zip zipcode postcode postal postalcode plz ";
static const char numberings[] = " no nr num number code ";

static const char titles[] = " dr mr mrs ms miss mx prof professor sir rev ";
/* Common ones that are not also everyday words or well-known places. */
static const char given_names[] =
    " aaron abdul adam ahmad ahmed aisha alan albert alejandro alex alexander ali alice amanda "
    "amelia amir amit amy ana andrea andrew angela ann anna anne anthony antonio arjun ashley "
    "barbara ben benjamin beth betty bob brenda brian carlos carmen carol caroline catherine "
    "charles chen chloe chris christine christopher claire cynthia daniel dave david deborah "
    "dennis diana diego dmitri donald donna dorothy edward elena elizabeth ellen emily emma eric "
    "ethan eva fatima fernando fiona francesca francisco gary george giovanni giulia gregory "
    "hannah hans harry hassan heather helen henry hiroshi ian ibrahim isabel isabella ivan jack "
    "jacob james jane janet jason javier jean jeffrey jennifer jessica jim joan joe john jonathan "
    "jorge jose joseph joshua juan julia julie justin karen karl kate katherine kathleen kenneth "
    "kevin kimberly larry laura lauren li liam linda lisa luca lucas lucy luis luke manuel marco "
    "margaret maria marie mark martha martin mary matthew megan mei melissa michael michelle "
    "miguel mike mohamed mohammed muhammad nancy natalia nicholas nicole nina noah olga oliver "
    "olivia omar pablo pamela patricia patrick paul paula pedro peter pierre priya rachel rahul "
    "raj rebecca richard robert ronald ruth ryan sam samantha samuel sandra sara sarah scott "
    "sergei sharon simon sophia sophie stephanie stephen steve steven susan thomas timothy tom "
    "wei william yuki yusuf zoe ";

/* In lower case, between spaces. */
typedef struct Word {
    char text[LONGEST_WORD + 3];
    size_t length;
    size_t start; /* in the text that it came from */
} Word;

static bool is_among(const Word *word, const char *words) {
    return word->length > 0 && strstr(words, word->text) != NULL;
}

static bool is_letter(char byte) {
    return (byte & 0x80) != 0 || isalpha(byte);
}

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static Word word_between(const char *text, size_t start, size_t end) {
    Word word = {.text = " ", .length = end - start, .start = start};
    for (size_t index = 0; index < word.length; index++) {
        const char byte = text[start + index];
        word.text[index + 1] = (char)(is_capital(byte) ? byte | 0x20 : byte);
    }
    word.text[word.length + 1] = ' ';
    return word;
}

/* The last word before `end`, in snake_case, camelCase or plain words. */
static Word word_before(const char *text, size_t end) {
    while (end > 0 && !is_letter(text[end - 1])) {
        end--;
    }
    size_t start = end;
    while (start > 0 && end - start < LONGEST_WORD && is_letter(text[start - 1]) &&
           !(start < end && is_capital(text[start]) && !is_capital(text[start - 1]))) {
        start--;
    }
    return word_between(text, start, end);
}

/* ---- Headings */

/* The same, with the ending of doctorname or acctno as a word of its own. */
static Word last_word(const char *heading) {
    static const char *const endings[] = {"name ", "number ", "num ", "no ", "nr "};
    const Word word = word_before(heading, strlen(heading));
    const size_t end = word.start + word.length;
    for (size_t index = 0; index < sizeof endings / sizeof *endings; index++) {
        if (text_ends_with(word.text, endings[index]) && !is_among(&word, lines) &&
            !is_among(&word, serials)) {
            return word_between(heading, end + 1 - strlen(endings[index]), end);
        }
    }
    return word;
}

static bool is_somebody(const Word *word) {
    return is_among(word, persons) || is_among(word, roles);
}

/* Whose it is: "doctor" in "doctor's name". */
static Word owner_of(const char *heading, const Word *last) {
    const Word word = word_before(heading, last->start);
    return text_equal(word.text, " s ") ? word_before(heading, word.start) : word;
}

static Topic topic_of_numbering(const Word *owner) {
    if (is_among(owner, postcodes) || text_equal(owner->text, " post ")) {
        return TOPIC_POSTCODE;
    }
    if (is_among(owner, lines)) {
        return TOPIC_LINE;
    }
    return is_somebody(owner) || is_among(owner, serials) || is_among(owner, numbered_papers)
               ? TOPIC_SERIAL
               : TOPIC_OTHER;
}

/* The last word says what a column holds: patient_name names people, and patient_age does not. */
Topic words_topic(const char *heading) {
    const Word last = last_word(heading);
    const Word owner = owner_of(heading, &last);
    if (text_equal(last.text, " name ")) {
        if (is_somebody(&owner) || is_among(&owner, kinds_of_name)) {
            return TOPIC_NAME;
        }
        return owner.length == 0 ? TOPIC_PERSON : TOPIC_OTHER;
    }
    if (is_somebody(&last) && strncasecmp(heading, "name", strlen("name")) == 0) {
        return TOPIC_NAME;
    }
    if (is_among(&last, numberings)) {
        return topic_of_numbering(&owner);
    }
    if (text_equal(owner.text, " per ") || text_equal(owner.text, " by ")) {
        return TOPIC_OTHER;
    }
    if (is_among(&last, persons) || is_among(&last, particulars) ||
        (is_among(&last, roles) && owner.length == 0)) {
        return TOPIC_PERSON;
    }
    return is_among(&last, serials)     ? TOPIC_SERIAL
           : is_among(&last, postcodes) ? TOPIC_POSTCODE
           : is_among(&last, lines)     ? TOPIC_LINE
                                        : TOPIC_OTHER;
}

/* ---- Values */

bool words_are_a_name(const char *text) {
    size_t count = 0;
    bool is_personal = false;
    Word word = word_before(text, strlen(text));
    const Word final = word;
    for (; word.length > 0 && count < MOST_NAME_WORDS; count++) {
        const Word earlier = word_before(text, word.start);
        const bool leads = earlier.length == 0;
        const bool follows_comma = !leads && text[earlier.start + earlier.length] == ',';
        /* A species, as in "E. coli", has its second word in lower case. */
        const bool is_initial = word.length == 1 && is_capital(text[word.start]) &&
                                text[word.start + 1] == '.' && final.length > 1 &&
                                is_capital(text[final.start]);
        /* In capitals, MS and DR are diagnoses. */
        const bool is_title = is_among(&word, titles) && !is_capital(text[word.start + 1]);
        is_personal |= (leads || follows_comma) && is_among(&word, given_names);
        is_personal |= leads && count > 0 && (is_initial || is_title);
        word = earlier;
    }
    return is_personal && word.length == 0 && strpbrk(text, "0123456789") == NULL;
}

bool words_are_proper(const char *text) {
    for (const char *byte = text; *byte != '\0'; byte++) {
        if (!is_letter(*byte) && strchr(" '-,", *byte) == NULL) {
            return false;
        }
    }
    return is_capital(text[0]) || (text[0] & 0x80) != 0;
}
