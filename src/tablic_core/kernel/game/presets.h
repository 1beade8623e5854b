/* Every rule with the values that it may take, in the order of `Rule` in presets.pxd, and the presets. */
#ifndef TABLIC_PRESETS_H
#define TABLIC_PRESETS_H

typedef struct {
    const char *name;
    int usual;           /* its value in the preset `tablic` */
    int low, high, also; /* the numbers that it may be: a range, and one more */
    int first_word;      /* the value of words[0] and words[2]; the other two stand for the next */
    const char *words[4];
} tb_rule;

#define TB_NUMBER(name, usual, low, high) {name, usual, low, high, low, 0, {0}}
#define TB_SWITCH(name, usual) {name, usual, 0, 1, 0, 0, {"no", "yes", "false", "true"}}

static const tb_rule TB_RULES[] = {
    TB_NUMBER("players", 2, 2, 4),
    {"jack_value", 12, 10, 14, 0, 0, {0}},
    TB_NUMBER("queen_value", 13, 10, 14),
    TB_NUMBER("king_value", 14, 10, 14),
    TB_SWITCH("mixed_aces", 0),
    TB_SWITCH("jack_takes_table", 0), /* unless it is given, it follows from a jack being worth 0 */
    {"clearing_bonus", 1, 0, 50, 0, -1, {"sum"}},
    TB_SWITCH("last_card_bonus", 1),
    {"leftovers", 0, 0, -1, -1, 0, {"dealer", "last_capture"}},
    TB_SWITCH("bury_jacks", 0),
    TB_SWITCH("reshuffle", 0),
    TB_NUMBER("target", 101, 1, 10000),
    TB_SWITCH("instant_bonus", 0),
    TB_SWITCH("card_points", 1),
    TB_NUMBER("two_of_clubs", 1, 0, 2),
    TB_NUMBER("most_cards", 3, 0, 50),
    TB_SWITCH("tied_most_cards", 0),
    TB_SWITCH("multiple_groups", 1),
    TB_SWITCH("must_capture", 0),
    TB_SWITCH("show_bottom", 0),
};

typedef struct {
    const char *name;
    const char *rules;      /* where it differs from `tablic` */
    const char *weights[3]; /* the names of the shipped ones, for two to four players */
} tb_preset;

#define TB_PRESET(name, rules) {name, rules, {name "-2", name "-3", name "-4"}}
#define TB_TABLANETTE \
    "jack_value=0 mixed_aces=yes clearing_bonus=sum leftovers=last_capture bury_jacks=yes target=251 instant_bonus=yes"

static const tb_preset TB_PRESETS[] = {
    TB_PRESET("tablic", ""),
    TB_PRESET("tablic-classic", "mixed_aces=yes last_card_bonus=no leftovers=last_capture"),
    TB_PRESET("tablanette", TB_TABLANETTE " queen_value=12 king_value=13 reshuffle=yes"),
    TB_PRESET("tablanette-classic", TB_TABLANETTE),
};
#endif
