# Rules, with the shipped weights that serve them.
from tablic_core.kernel.engine.door cimport Evaluation, WeightsHeader
from tablic_core.kernel.engine.shipped cimport (
    NO_WEIGHTS, SHIPPED_COUNT, differences, nearest_weights, shipped_name, shipped_rules,
)
from tablic_core.kernel.game.presets cimport Choices, read_rules
from tablic_core.kernel.game.ruleset cimport RuleSet
from tablic_core.kernel.game.tables cimport compile_rules

cdef extern from * nogil:
    """
    /* The unpacked body of the weights file of that name, or NULL. From lib/weights.c, or the npm package. */
    #ifdef __wasm__
    __attribute__((import_module("env"), import_name("shipped_body")))
    #endif
    const uint8_t *tb_shipped_body(const char *name, size_t *size);
    """
    const uint8_t* shipped_body "tb_shipped_body" (const char* name, size_t* size)

cdef enum:
    BODY_HEADER = 30  # bytes; weights/file.py has the layout

cdef struct Rules "tablic_rules":
    RuleSet compiled
    Evaluation evaluation

# Each is loaded once, and then shared by the whole process for good.
cdef void* loaded[SHIPPED_COUNT]
cdef uint8_t loading


cdef Error load_body(const Door* door, const uint8_t* body, size_t size, void** networks) noexcept nogil:
    cdef uint16_t sizes[3]  # the width, the unit, and the length of the text
    cdef WeightsHeader header
    cdef size_t at
    if not body or size < BODY_HEADER:
        return tb.TABLIC_BAD_WEIGHTS
    memcpy(sizes, body, 4)
    memcpy(&header.statistics, body + 4, sizeof(header.statistics))
    memcpy(&sizes[2], body + BODY_HEADER - 2, 2)
    header.width, header.unit, header.is_first_network = sizes[0], sizes[1], False
    if size <= <size_t>(BODY_HEADER + sizes[2]):
        return tb.TABLIC_BAD_WEIGHTS
    body, size = body + BODY_HEADER + sizes[2], size - BODY_HEADER - sizes[2]
    cdef uint8_t* arrays = <uint8_t*>malloc(size)
    if not arrays:
        return tb.TABLIC_NO_MEMORY
    for at in range(size):
        arrays[at] = body[at // 2 + at % 2 * ((size + 1) // 2)]
    cdef Error error = door.load_networks(&header, arrays, size, networks)
    free(arrays)
    return error


cdef Error load_shipped(const Door* door, int number) noexcept nogil:
    cdef Error error = tb.TABLIC_OK
    cdef const uint8_t* body
    cdef size_t size = 0
    while not try_lock(&loading):
        give_way()
    if not loaded[number]:
        body = shipped_body(shipped_name(number), &size)
        error = load_body(door, body, size, &loaded[number])
    unlock(&loading)
    return error


cdef Error choose_evaluation(Rules* rules, const Choices* choices) noexcept nogil:
    cdef int number = nearest_weights(choices)
    cdef Choices trained
    cdef Door door
    open_best_door(&door)
    if number == NO_WEIGHTS:
        return door.open_evaluation(&rules.evaluation, &rules.compiled, NULL, False)
    shipped_rules(number, &trained)
    return load_shipped(&door, number) or door.open_evaluation(
        &rules.evaluation, &rules.compiled, loaded[number], differences(choices, &trained) != 0
    )


cdef public int tablic_rules_new(const char* text, Rules** made) noexcept nogil:
    cdef Choices choices
    cdef Error error = read_rules(&choices, text) if text and made else tb.TABLIC_NULL_POINTER
    if error:
        return error
    cdef Rules* rules = <Rules*>malloc(sizeof(Rules))
    if not rules:
        return tb.TABLIC_NO_MEMORY
    compile_rules(&rules.compiled, &choices)
    error = choose_evaluation(rules, &choices)
    if error:
        free(rules)
    else:
        made[0] = rules
    return error


cdef public void tablic_rules_free(Rules* rules) noexcept nogil:
    free(rules)


cdef public int tablic_rules_players(const Rules* rules) noexcept nogil:
    return rules.compiled.players if rules else -1


cdef public int tablic_rules_sides(const Rules* rules) noexcept nogil:
    return rules.compiled.sides if rules else -1
